#include <boost/test/unit_test.hpp>

#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

BOOST_AUTO_TEST_CASE(score_gives_the_figures_of_the_paper) {
  const Outcome outcome =
      run("tsebe score testref.mlf recout.mlf", shared_path("htk-reference/score/26-paper-figure7"));
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(contains(outcome.out,
                      "SENT: %Correct=60.00 [H=12, S=8, N=20]\n"
                      "WORD: %Corr=83.05, Acc=76.27 [H=49, D=0, S=10, I=4, N=59]\n"));
}

BOOST_AUTO_TEST_CASE(reported_score_counts_every_reference_by_id) {
  const Scratch scratch;
  scratch.write("ref.csv", "\uFEFFaudio,text\r\na.wav,\"Šupa, 7 o.\"\r\nb.wav,\r\n\r\nc.wav,not heard");
  scratch.write("hyp", "<s> uh </s> (b)\nSENT-START \\305\\241upa sp 7 OH (a)\n");
  const Outcome outcome = run("tsebe score ref.csv hyp --same O=OH --format JSON", scratch.path());
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(outcome.out.starts_with(
      R"({"words":5,"hits":3,"substitutions":0,"deletions":2,"insertions":1,"wer":60.0,)"));
  BOOST_TEST(outcome.err == "ref.csv:5: \"c\" has no hypothesis; its words count as deleted\n");
}

BOOST_AUTO_TEST_CASE(score_reads_results_that_end_with_a_report) {
  const Scratch scratch;
  scratch.write("out", "a\tONE\t= 1\nb\t\tno-input\n");
  const Outcome outcome =
      run("tsebe score out out -o report && cat out report | tsebe score out /dev/stdin", scratch.path());
  BOOST_TEST(contains(outcome.out, "SENT: %Correct=100.00 [H=2, S=0, N=2]"));
}

BOOST_AUTO_TEST_CASE(score_fails_on_hypotheses_that_it_cannot_score) {
  const Scratch scratch;
  scratch.write("ref", "one (a)\n");
  scratch.write("more", "one (a)\ntwo (b)\n");
  scratch.write("other", "one (c)\n");
  const Outcome more = run("tsebe score ref more", scratch.path());
  BOOST_TEST((more.status == 1 && contains(more.err, "more:2: \"b\" has no reference") &&
              contains(more.out, "N=1]")));
  const Outcome other = run("tsebe score ref other", scratch.path());
  BOOST_TEST((other.status == 2 && contains(other.err, "none of its ids") && other.out.empty()));
  BOOST_TEST(run("tsebe score ref more -o ./ref", scratch.path()).status == 2);
  BOOST_TEST(read_file(scratch / "ref") == "one (a)\n");
}

BOOST_AUTO_TEST_CASE(score_reads_other_recognisers_output) {
  const Scratch scratch;
  scratch.write("ref.csv", "audio,text\na.wav,ke a leboga\nb.wav,thank you\nc.wav,yes\nd.wav,no\n");
  std::filesystem::create_directory(scratch / "out");
  scratch.write(
      "out/a.json",
      R"({"text": " Ke a leboga.", "segments": [{"id": 0, "text": " Ke a leboga."}], "language": "en"})");
  scratch.write("out/a.txt", "not this");
  scratch.write(
      "out/b.wav.json",
      "{\r\n \"transcription\": [{\"text\": \" [Music playing] Thank\"},\r\n {\"text\": \" you!\"}]\r\n}");
  scratch.write("out/c.json",
                R"({"segments": [{"text": "Yes", "words": [{"word": "Yes", "start": 1, "end": 2}]}]})");
  scratch.write("out/d.json", R"({"result": [{"word": "no", "start": 0, "end": 1}], "text": "no"})");
  const auto words = [&](const std::string& hypothesis) {
    return run("tsebe score ref.csv " + hypothesis, scratch.path());
  };
  BOOST_TEST(contains(words("out").out, "[H=7, D=0, S=0, I=0, N=7]"));
  BOOST_TEST(contains(words("out/a.json").out, "[H=3, D=4, S=0, I=0, N=7]"));
  scratch.write("text", "b thank you\nc\n");
  BOOST_TEST(contains(words("text").out, "[H=2, D=5,"));
  scratch.write("list.json", R"([{"id": "b", "text": "thank you"}, {"id": "c", "text": "yes"}])");
  BOOST_TEST(contains(words("list.json").out, "[H=3, D=4,"));
  scratch.write("out/d.json", "{\n\"text\": \"no");
  BOOST_TEST(words("out").err.starts_with("out/d.json: parse error at line 2"));
}

BOOST_AUTO_TEST_CASE(a_report_keeps_text_as_text_and_replaces_no_input) {
  const Scratch scratch;
  scratch.write("ref.csv",
                "id,speaker,languages,text\n<script>a,<script>b,nso eng,ee <script>c\nright,,eng,yes\n");
  scratch.write("hyp.csv", "id,text\n<script>a,ee <script>d\nright,yes\n");
  const Outcome outcome = run("tsebe score ref.csv hyp.csv --report page.html", scratch.path());
  BOOST_TEST(outcome.out == run("tsebe score ref.csv hyp.csv", scratch.path()).out);
  const std::string page = read_file(scratch / "page.html");
  BOOST_TEST((!contains(page, "<script") && contains(page, "<svg") && !contains(page, "<h3>right")));
  BOOST_TEST(contains(
      page, "<span class=substituted><bdi>&#60;script&#62;c <small>eng</small></bdi><bdi>&#60;script&#62;d"));
  for (const std::string options : {"--report ./hyp.csv", "--report new -o ./new"})
    BOOST_TEST(run("tsebe score ref.csv hyp.csv " + options, scratch.path()).status == 2);
}

BOOST_AUTO_TEST_CASE(mixing_tags_words_from_the_lexicons) {
  const Scratch scratch;
  scratch.write("in.csv",
                "audio,text\na.wav,\"Ke nyaka go bolela le manager, [noise] please\"\n"
                "=b.wav,I want to go home\nc.wav,no a\nd.wav,pedi@eng 42 ke a leboga\n");
  BOOST_TEST(run("mkdir out && tsebe mixing in.csv --format manifest -o out/m.tsv", scratch.path()).status ==
             0);
  BOOST_TEST(read_file(scratch / "out/m.tsv") ==
             "id\taudio\tlanguages\ttext\n"
             "a\t../a.wav\tnso nso nso nso nso eng eng\tKe nyaka go bolela le manager [noise] please\n"
             "\" =b\"\t../=b.wav\teng eng eng eng eng\tI want to go home\n"
             "c\t../c.wav\teng eng\tno a\nd\t../d.wav\teng und nso nso nso\tpedi 42 ke a leboga\n");
  BOOST_TEST(run("tsebe mixing in.csv --details", scratch.path()).out ==
             run("tsebe mixing out/m.tsv --details", scratch.path()).out);
}

BOOST_AUTO_TEST_CASE(mixing_tells_sepedis_short_words_from_englishs) {
  const Scratch scratch;
  const auto tags = [&](const std::string& text, const std::string& options = "") {
    scratch.write("in.csv", "id,text\na," + text);
    return run("tsebe mixing in.csv --format manifest " + options + " | sed 1d | cut -f 2", scratch.path())
        .out;
  };
  BOOST_TEST(tags("account ya ka e na le problem") == "eng nso nso nso nso nso eng\n");
  BOOST_TEST(tags("from Lerato to Mabotja") == "eng nso eng nso\n");
  BOOST_TEST(tags("ke nyaka data le airtime") == "nso nso eng nso eng\n");
  BOOST_TEST(tags("ke nyaka go check di-account") == "nso nso nso eng mix\n");
  BOOST_TEST(tags("go to a branch to re-register") == "eng eng eng eng eng eng\n");
  BOOST_TEST(tags("account ya ka", "--untagged eng") == "eng eng eng\n");
  scratch.write("mine.dict", "ya Y AA\n");
  BOOST_TEST(tags("see ya later", "-l eng=mine.dict") == "eng eng eng\n");
}

BOOST_AUTO_TEST_CASE(a_word_between_tags_does_not_vanish_as_an_event) {
  const Scratch scratch;
  scratch.write("ref.csv", "id,text\na,<s> ee <eng>yes</eng> <unk> </s>\n");
  BOOST_TEST(contains(run("tsebe score ref.csv ref.csv", scratch.path()).out, "I=0, N=2]"));
}

BOOST_AUTO_TEST_CASE(score_says_when_a_split_language_is_not_in_the_references) {
  const Scratch scratch;
  scratch.write("ref.csv", "id,languages,text\na,nso,ee\n");
  BOOST_TEST(run("tsebe score ref.csv ref.csv --split nso --split sep", scratch.path()).err ==
             "--split sep: no reference word is in that language\n");
}

BOOST_AUTO_TEST_CASE(mixing_gives_the_durations_of_timed_words) {
  const Scratch scratch;
  scratch.write(
      "json",
      R"({"id":"a","text":"ee yes no","words":[{"word":"ee","language":"nso","start":0,"end":0.5},)"
      R"({"word":"yes","language":"eng","start":1,"end":1.25},{"word":"no","language":"eng","start":2,"end":2.75}]})");
  scratch.write("ctm", "a 1 0 0.5 ee@nso\na 1 1 0.25 yes\na 1 2 0.75 no\n");
  scratch.write("mlf",
                "#!MLF!#\n\"*/a.rec\"\n0 5000000 ee@nso\n10000000 12500000 yes\n20000000 27500000 no\n.\n");
  for (const std::string file : {"json", "ctm", "mlf"})
    BOOST_TEST(contains(run("tsebe mixing --format json " + file, scratch.path()).out,
                        R"("stretches":1,"seconds":1.0,"mean_word_seconds":0.5,"median_word_seconds":0.5})"),
               file);
}

BOOST_AUTO_TEST_CASE(the_trained_tagger_uses_letters_and_context) {
  const Scratch scratch;
  scratch.write("examples.csv",
                "id,languages,text\n1,nso,ke go nyaka\n2,nso,re go bona\n3,eng,we go shopping\n4,eng,they go "
                "running\n");
  scratch.write("in.csv", "id,text\na,ke go bona\nb,they go hopping\n");
  BOOST_TEST(run("tsebe mixing in.csv --tag-from examples.csv --format manifest", scratch.path()).out ==
             "id\tlanguages\ttext\na\tnso nso nso\tke go bona\nb\teng eng eng\tthey go hopping\n");
  BOOST_TEST(run("tsebe mixing in.csv --tag-from in.csv", scratch.path()).err ==
             "in.csv: no word has a language to learn from\n");
}
