#include "lexicon/language_data.h"

#include <cstdlib>
#include <set>

#include "base/error.h"

namespace tsebe {

namespace fs = std::filesystem;

std::vector<Path> default_data_folders() {
  std::vector<Path> folders;
  if (const char* own = std::getenv("TSEBE_DATA"); own != nullptr && *own != '\0') folders.emplace_back(own);
  std::error_code ignored;
  const Path beside = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const Path& folder : {beside / "share/tsebe", beside.parent_path() / "share/tsebe"}) {
    if (!fs::is_directory(folder / "phonesets", ignored)) continue;
    folders.push_back(folder);
    return folders;
  }
  if (folders.empty())
    throw Error(
        "the folder share/tsebe is not beside this program or its bin folder; install Tsebe, or name the "
        "folder in TSEBE_DATA");
  return folders;
}

LanguageData::LanguageData(LexiconFiles model, const std::vector<Path>& folders) : model_(std::move(model)) {
  for (const Path& folder : folders) {
    bool found = false;
    for (const std::string part : {"phonesets/", "lexicons/"}) {
      std::error_code missing;
      for (const auto& file : fs::directory_iterator(folder / part, missing))
        paths_.emplace(part + file.path().filename().string(), file.path());
      found = found || !missing;
    }
    if (!found) throw Error({folder}, "not a data folder: it has no folder named phonesets or lexicons");
  }
}

std::vector<std::string> LanguageData::languages() const {
  std::set<std::string> codes;
  const auto add = [&](const auto& files) {
    for (const auto& [name, file] : files)
      if (name.starts_with("phonesets/") && name.ends_with(".phones")) codes.insert(Path(name).stem());
  };
  add(model_);
  add(paths_);
  for (const auto& [name, path] : paths_)
    if ((name.ends_with(".rules") || name.ends_with(".dict")) && !codes.contains(path.stem()))
      throw Error({path}, "its language has no phone set; add " + phone_set_file(path.stem()));
  return {codes.begin(), codes.end()};
}

std::optional<DataFile> LanguageData::text(const std::string& name) const {
  if (const auto stored = model_.find(name); stored != model_.end())
    return DataFile{"the model's " + name, stored->second};
  const auto path = paths_.find(name);
  if (path == paths_.end() || model_.contains(phone_set_file(Path(name).stem()))) return std::nullopt;
  const auto content = std::make_shared<const std::string>(read_text(path->second));
  return DataFile{path->second, *content, content};
}

std::optional<DataFile> LanguageData::mapped(const std::string& name) const {
  const auto path = paths_.find(name);
  if (path == paths_.end()) return std::nullopt;
  const auto [content, owner] = map_file(path->second);
  return DataFile{path->second, content, owner};
}

}  // namespace tsebe
