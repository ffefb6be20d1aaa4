#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/in_order.h"
#include "corpus/ids.h"
#include "corpus/inputs.h"
#include "corpus/manifest.h"
#include "features/segmenter.h"

namespace tsebe::cli {
namespace {

struct SegmentArguments {
  std::vector<Path> inputs;
  std::optional<double> max_seconds;
  std::optional<double> pause_seconds;
  Path output;
  Shard shard;
};

struct Cutting {
  std::vector<Utterance> chunks;
  std::string fault;
};

Exit run_segment(const SegmentArguments& arguments) {
  std::vector<Utterance> recordings = read_inputs(arguments.inputs, Purpose::kTesting, tell);
  protect_recordings(arguments.output, recordings);
  recordings = arguments.shard.pick(std::move(recordings));
  if (!is_standard_output(arguments.output)) check_writable(arguments.output);
  SegmentOptions options;
  options.max_seconds = arguments.max_seconds.value_or(options.max_seconds);
  options.pause_seconds = arguments.pause_seconds.value_or(options.pause_seconds);

  const auto cut = [&](std::size_t i) -> Cutting {
    try {
      return {segment_recording(recordings[i], options)};
    } catch (const Error& error) {
      return {.fault = error.what()};
    }
  };
  std::vector<Utterance> chunks;
  std::size_t failures = 0;
  in_parallel_in_order(recordings.size(), cut, [&](std::size_t i, Cutting cutting) {
    failures += !cutting.fault.empty();
    if (cutting.chunks.empty())
      tell(cutting.fault.empty() ? describe({recordings[i].audio}, "holds no speech") : cutting.fault);
    std::ranges::move(cutting.chunks, std::back_inserter(chunks));
  });
  if (failures > 0 && failures == recordings.size()) return Exit::kSomeFailed;
  make_ids_unique(chunks);
  emit(arguments.output, format_manifest(chunks, arguments.output, "speaker"));
  return failures > 0 ? Exit::kSomeFailed : Exit::kDone;
}

}  // namespace

void add_segment(Command program) {
  const auto arguments = std::make_shared<SegmentArguments>();
  const Command command = program.subcommand("segment", "Cut long recordings at silences, into a manifest",
                                             "tsebe segment calls/ -o chunks.tsv");
  command.add("AUDIO", &arguments->inputs, "Audio files, folders of them, or manifests").required();
  command.add("--max-seconds", &arguments->max_seconds, "The longest chunk (default: 15)", "S")
      .between(1, 3600);
  command
      .add("--pause", &arguments->pause_seconds, "A silence this long always ends a chunk (default: 0.5)",
           "S")
      .between(0.1, 3600);
  command.add_output(&arguments->output);
  arguments->shard.add_to(command);
  command.run([arguments] { return run_segment(*arguments); });
}

}  // namespace tsebe::cli
