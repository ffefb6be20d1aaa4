#include "base/code_fence.h"

#include "base/text.h"

namespace tsebe {

std::string without_code_fence(std::string text) {
  constexpr std::string_view kFence = "```";
  const std::string_view all = trim(text);
  const std::size_t first = all.data() - text.data();
  const std::string_view opening = all.starts_with(kFence) ? all.substr(0, all.find_first_of("\r\n")) : "";
  const std::string_view rest = all.substr(opening.size());
  // A document's last fence closes a block of its own.
  if ((rest.ends_with("\n```") || rest.ends_with("\r```")) &&
      rest.find(kFence) == rest.size() - kFence.size())
    text.erase(first + all.size() - kFence.size(), kFence.size());
  text.erase(first, opening.size());
  return text;
}

}  // namespace tsebe
