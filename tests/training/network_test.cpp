#include <boost/test/unit_test.hpp>

#include "support/support.h"
#include "training/checkpoint.h"
#include "training/lessons.h"

using namespace tsebe;

namespace {

constexpr int kStates = 7;
constexpr int kDimension = 6;

Matrix random_matrix(int rows, int columns, float bound, Random& random) {
  Matrix matrix(rows, columns);
  for (float& value : matrix.values()) value = random.between(-bound, bound);
  return matrix;
}

Network random_network(Random& random) {
  Network network{{}, kStates};
  for (int inputs = kDimension; const int dilation : {1, 2, 3, 0}) {
    const int rows = (dilation > 0 ? 3 : 1) * std::exchange(inputs, kBlockFrames);
    network.layers.push_back({dilation, random_matrix(rows, kBlockFrames, 1.5F / std::sqrt(rows), random),
                              random_matrix(1, kBlockFrames, 0.1F, random)});
  }
  return network;
}

// The state is told by the signs of a frame and of an earlier one.
Lesson random_lesson(int frames, Random& random) {
  Lesson lesson{random_matrix(frames, kDimension, 1, random)};
  for (int t = 0; t < frames; ++t)
    lesson.stays.push_back(
        {(lesson.frames[t][0] > 0) + 2 * (lesson.frames[std::max(t - 2, 0)][1] > 0), t, t + 1});
  return lesson;
}

// In double precision, straight from the definition.
std::vector<std::vector<double>> plain_outputs(const Network& network, const Matrix& frames) {
  std::vector<std::vector<double>> values(frames.rows());
  for (int t = 0; t < frames.rows(); ++t) values[t].assign(frames[t].begin(), frames[t].end());
  for (const Layer& layer : network.layers) {
    std::vector<std::vector<double>> next(values.size());
    for (int step = 0; step < values.size(); ++step)
      for (int out = 0; out < layer.outputs(); ++out) {
        double sum = layer.bias[0][out];
        for (int row = 0; row < layer.weights.rows(); ++row)
          if (const int from = step + (row / layer.inputs() - 1) * layer.dilation;
              from >= 0 && from < values.size())
            sum += layer.weights[row][out] * values[from][row % layer.inputs()];
        if (&layer != &network.layers.back())
          sum = std::max(sum, 0.0) + (layer.inputs() == layer.outputs() ? kBypass * values[step][out] : 0);
        next[step].push_back(sum);
      }
    values = next;
  }
  return values;
}

double plain_loss(const Network& network, const Lesson& lesson, std::span<const float> log_priors) {
  const auto outputs = plain_outputs(network, lesson.frames);
  double loss = 0;
  for (int t = 0; t < outputs.size(); ++t) {
    double sum = 0;
    for (int state = 0; state < kStates; ++state) sum += std::exp(outputs[t][state] + log_priors[state]);
    const StateId state = lesson.stays[t].state;
    loss += std::log(sum) - outputs[t][state] - log_priors[state];
  }
  return loss;
}

// Gives the loss.
double add_gradient(const Network& network, const Criterion& criterion, const Lesson& lesson,
                    Gradient& gradient) {
  double loss = 0;
  Backpropagation(network).add_gradient(
      {lesson.frames},
      [&](std::size_t /*input*/, Matrix& outputs) { loss = criterion.frame_loss(outputs, lesson.stays); },
      gradient);
  return loss;
}

// Gives the last step's loss for each frame.
double study(Learner& learner, int until) {
  const Criterion criterion({}, kStates);
  double loss = 0;
  for (std::vector<Gradient> gradients{zeros_like(learner.network)}; learner.step < until;) {
    Random random(learner.step);
    loss = add_gradient(learner.network, criterion, random_lesson(200, random), gradients[0]) / 200;
    learner.learn(gradients, {});
  }
  return loss;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_scorer_equals_the_plain_network_across_its_windows) {
  Random random(1);
  const Network network = random_network(random);
  for (const int frame_count : {1, 4, 1601}) {
    const Matrix frames = random_matrix(frame_count, kDimension, 1, random);
    const auto truth = plain_outputs(network, frames);
    const RoundedNetwork rounded(network);
    NetworkScorer scorer(rounded, frames);
    double worst = 0;
    for (int round = 0; round < 2; ++round)  // a wider retry goes back to the start
      for (int first = 0; first < frame_count; first += 1 + random.below(kBlockFrames))
        for (int lane = scorer.load(first) - 1; lane >= 0; --lane) {
          const std::span<const double> row(truth[first + lane].data(), kStates);
          for (StateId state = 0; state < kStates; ++state)
            worst = std::max(worst, std::abs(scorer[state][lane] - row[state]));
          worst = std::max(worst, std::abs(scorer.best()[lane] - std::ranges::max(row)));
        }
    BOOST_TEST(worst < 2e-3);
  }
}

BOOST_AUTO_TEST_CASE(the_gradient_equals_finite_differences) {
  Random random(2);
  Network network = random_network(random);
  const Criterion criterion(std::array{random_lesson(30, random).stays}, kStates);
  for (const int frame_count : {5, 23}) {
    const Lesson lesson = random_lesson(frame_count, random);
    Gradient gradient = zeros_like(network);
    const double loss = add_gradient(network, criterion, lesson, gradient);
    BOOST_TEST(std::abs(loss - plain_loss(network, lesson, criterion.log_priors())) < 1e-3);
    int sizeable = 0;
    for (int trial = 0; trial < 400; ++trial) {
      const int layer = trial % network.layers.size();
      const auto part = trial % 3 ? &Layer::weights : &Layer::bias;
      const std::span<float> values = (network.layers[layer].*part).values();
      const std::size_t at = random.below(values.size());
      const float old = values[at];
      const double above = (values[at] = old + 1e-5F, plain_loss(network, lesson, criterion.log_priors()));
      const double below = (values[at] = old - 1e-5F, plain_loss(network, lesson, criterion.log_priors()));
      const double slope = (above - below) / ((old + 1e-5F) - (old - 1e-5F));
      values[at] = old;
      BOOST_TEST(std::abs((gradient.layers[layer].*part).values()[at] - slope) < 1e-3);
      sizeable += std::abs(slope) > 0.01;
    }
    BOOST_TEST(sizeable > 100);
  }
}

BOOST_AUTO_TEST_CASE(the_sequence_loss_has_the_slope_that_it_reports) {
  Random random(4);
  const Stays stays{{2, 0, 4}, {0, 4, 4}, {3, 4, 9}, {2, 9, 16}};
  const Criterion criterion(std::array{stays, random_lesson(30, random).stays}, kStates);
  const Matrix outputs = random_matrix(16, kStates + 1, 3, random);
  Matrix slopes = outputs;
  criterion.sequence_loss(slopes, stays);
  const auto loss_with = [&](std::size_t at, float change) {
    Matrix changed = outputs;
    changed.values()[at] += change;
    return criterion.sequence_loss(changed, stays);
  };
  for (std::size_t at = 0; at < outputs.values().size(); ++at)
    BOOST_TEST(std::abs(slopes.values()[at] - (loss_with(at, 0.05F) - loss_with(at, -0.05F)) / 0.1) < 2e-3);
}

BOOST_AUTO_TEST_CASE(the_sequence_loss_forgives_a_moved_boundary_but_not_a_missing_state) {
  const Stays stays{{0, 0, 6}, {1, 6, 8}, {2, 8, 14}};
  const Criterion criterion(std::array{stays, Stays{{0, 0, 6}, {2, 6, 14}}}, kStates);
  const auto loss_of = [&](std::string_view heard) {
    Matrix outputs(heard.size(), kStates);
    for (int t = 0; t < outputs.rows(); ++t) outputs[t][heard[t] - '0'] = 20;
    return criterion.sequence_loss(outputs, stays);
  };
  const double exact = loss_of("00000011222222");
  BOOST_TEST(loss_of("00001122222222") < exact + 0.5);
  BOOST_TEST(loss_of("00000002222222") > exact + 10);
}

BOOST_AUTO_TEST_CASE(a_phone_of_the_main_language_stands_in_only_for_one_that_is_like_it) {
  enum : PhoneId { kS = 1, kEh, kE, kLetter };
  const SuperPhoneSet phones{
      {{{"eng", "s", "s"}, kS}, {{"eng", "eh", "ɛ"}, kEh}, {{"spa", "e", "e"}, kE}, {{"xxx", "a"}, kLetter}}};
  const TrainingSet set{.pronunciations = {{{.phone_language = "eng", .phones = {"s", "eh"}}}},
                        .examples = {{.words = {0}}}};
  std::vector<Alignment> alignments(300, {{.phones = {{kS}, {kEh}}}});
  alignments.resize(400, {{.phones = {{kE}, {kLetter}}}});
  const Understudies understudies(set, alignments, phones);
  Random random(5);
  std::map<std::pair<PhoneId, PhoneId>, int> casts;
  for (int i = 0; i < 2000; ++i)
    for (const PhoneId phone : {kS, kEh, kE}) ++casts[{phone, understudies.cast(phone, random)}];
  BOOST_TEST(casts.size() == 4);                      // each as itself, and one more
  BOOST_TEST(std::abs(casts[{kEh, kE}] - 200) < 50);  // three tenths of the 100 that it has, from 300
}

BOOST_AUTO_TEST_CASE(a_network_learns_and_resumes_exactly_where_it_stopped) {
  Random random(3);
  const Network start = random_network(random);
  const test::Scratch scratch;
  Learner whole(start);
  BOOST_TEST(study(whole, 5) > 1);
  save_checkpoint(whole, 42, scratch / "checkpoint");
  BOOST_TEST(study(whole, 200) < 0.3);

  Learner resumed(start);
  restore_checkpoint(resumed, 41, scratch / "checkpoint");
  BOOST_TEST(resumed.step == 0);
  restore_checkpoint(resumed, 42, scratch / "checkpoint");
  BOOST_TEST(resumed.step == 5);
  study(resumed, 200);
  BOOST_TEST((resumed.network.layers[1].weights == whole.network.layers[1].weights));
}
