// The XML form of SRGS.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "base/text.h"
#include "grammar/rule_file.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Kind = Expression::Kind;
using Leaf = RuleFile::Leaf;
using Node = pugi::xml_node;

constexpr Text kNamespace = "http://www.w3.org/2001/06/grammar";

bool is_text(Node node) { return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata; }

class XmlReader {
 public:
  explicit XmlReader(RuleFile& file) : file_(file), text_(file.source.text()) {}

  // pugixml fetches no DTD and expands no entity but XML's own. Line ends stay, so that offsets are true.
  void read() {
    pugi::xml_document document;
    const auto parsed = document.load_buffer(text_.data(), text_.size(),
                                             (pugi::parse_default | pugi::parse_doctype) & ~pugi::parse_eol,
                                             pugi::encoding_utf8);
    if (!parsed)
      throw file_.source.error(at(parsed.offset), fmt::format("broken XML: {}", parsed.description()));
    for (const Node node : document)
      if (node.type() == pugi::node_doctype && Text(node.value()).find("<!ENTITY") != Text::npos)
        stop(node, "entity declarations are not supported");
    const Node grammar = document.document_element();
    if (grammar.name() != Text("grammar")) stop(grammar, "an SRGS grammar is one <grammar> element");
    // With no XML declaration, it is taken as cut from a VoiceXML page, which supplied the rest.
    const bool whole = trim(text_).starts_with("<?xml");
    if (whole && grammar.attribute("xmlns").value() != kNamespace)
      stop(grammar, fmt::format("<grammar> needs xmlns=\"{}\"", kNamespace));
    if (grammar.attribute("version").as_string(whole ? "" : "1.0") != Text("1.0"))
      stop(grammar, "<grammar> needs version=\"1.0\"");
    for (const auto& [attribute, what] : {std::pair{"mode", "mode"},
                                          {"root", "root"},
                                          {"tag-format", "tag-format"},
                                          {"xml:lang", "language"},
                                          {"xml:base", "base"}})
      if (const auto value = grammar.attribute(attribute)) file_.declare(what, value.value(), at(grammar));
    for (const Node node : grammar) read_outer(node);
    file_.finish(whole);
  }

 private:
  const char* at(std::ptrdiff_t offset) const {
    return text_.data() + std::clamp<std::ptrdiff_t>(offset, 0, text_.size());
  }
  const char* at(Node node) const { return at(node.offset_debug() - (node.type() == pugi::node_element)); }

  [[noreturn]] void stop(Node node, Text cause) const { throw file_.source.error(at(node), cause); }

  [[noreturn]] void refuse(Node node) const {
    if (is_text(node))
      throw file_.source.error(at(node.offset_debug() + (trim(node.value()).data() - node.value())),
                               fmt::format("words cannot stand directly in <{}>", node.parent().name()));
    stop(node, fmt::format("<{}> is not supported in <{}>", node.name(), node.parent().name()));
  }

  // A mistyped attribute would change the sentences unseen. Those of other namespaces are passed over.
  void allow_attributes(Node node, std::initializer_list<Text> known) const {
    for (const auto attribute : node.attributes())
      if (const Text name = attribute.name();
          name.find(':') == Text::npos && name != "xmlns" && std::ranges::count(known, name) == 0)
        stop(node, fmt::format("<{}> has no attribute {}", node.name(), name));
  }

  std::string content(Node element) const {
    std::string text;
    for (const Node node : element) {
      if (!is_text(node)) refuse(node);
      text += node.value();
    }
    return text;
  }

  void read_outer(Node node) {
    const Text name = node.name();
    if (name == "rule")
      read_rule(node);
    else if (name == "tag")
      file_.outer_tags.push_back({content(node), at(node)});
    else if (name == "lexicon")
      file_.lexicons.push_back(at(node));
    else if (name == "meta" && node.attribute("name").value() == Text("base"))
      file_.meta_base = node.attribute("content").value();
    else if (name != "meta" && name != "metadata")
      refuse(node);
  }

  void read_rule(Node rule) {
    allow_attributes(rule, {"id", "scope"});
    const Text scope = rule.attribute("scope").as_string("private");
    if (scope != "public" && scope != "private") stop(rule, "a rule's scope is public or private");
    if (!*rule.attribute("id").value()) stop(rule, "<rule> needs an id");
    if (!rule.find_child([](Node node) { return node.name() != Text("example"); }))
      stop(rule, "this rule is empty; to match nothing, write <item/>");
    file_.define(rule.attribute("id").value(), scope == "public", read_sequence(rule, 0), at(rule));
  }

  int read_sequence(Node element, int depth) {
    std::vector<int> parts;
    for (const Node node : element)
      if (node.name() != Text("example")) parts.push_back(read_part(node, depth + 1));
    return file_.add_list(Kind::kSequence, std::move(parts), at(element));
  }

  int read_part(Node node, int depth) {
    if (depth > kMaxNesting)
      stop(node, fmt::format("elements nest deeper than the limit of {}", kMaxNesting));
    const std::size_t first_leaf = file_.leaves.size();
    const Text name = node.name();
    const int part = is_text(node)       ? read_words(node.value(), node)
                     : name == "token"   ? read_words(content(node), node.first_child())
                     : name == "item"    ? read_item(node, depth)
                     : name == "one-of"  ? read_choice(node, depth)
                     : name == "ruleref" ? read_reference(node)
                     : name == "tag"     ? file_.add(Leaf{Leaf::Kind::kTag, content(node), at(node)})
                                         : (refuse(node), 0);
    if (const auto language = node.attribute("xml:lang"))
      file_.set_language(first_leaf, language.value(), at(node));
    return part;
  }

  // Quotes make one token of several words, but each is still said.
  int read_words(std::string words, Node where) {
    std::ranges::replace(words, '"', ' ');
    return file_.add_words(words, at(where));
  }

  int read_item(Node item, int depth) {
    allow_attributes(item, {"repeat", "repeat-prob", "weight"});
    const int part = read_sequence(item, depth);
    const auto repeat = item.attribute("repeat");
    return repeat ? file_.add_repeat(part, repeat.value(), item.attribute("repeat-prob").value(), at(item))
                  : part;
  }

  int read_choice(Node choice, int depth) {
    allow_attributes(choice, {});
    std::vector<int> parts;
    for (const Node item : choice) {
      if (item.name() != Text("item")) refuse(item);
      parts.push_back(read_part(item, depth + 1));
      if (const auto weight = item.attribute("weight"))
        file_.set_weight(parts.back(), weight.value(), at(item));
    }
    if (parts.empty()) stop(choice, "<one-of> needs an <item>");
    return file_.add_list(Kind::kChoice, std::move(parts), at(choice));
  }

  int read_reference(Node node) {
    allow_attributes(node, {"uri", "special", "type"});
    const Text uri = trim(node.attribute("uri").value());
    const Text special = node.attribute("special").value();
    if (uri.empty() == special.empty()) stop(node, "<ruleref> needs either uri or special");
    if (!uri.empty())
      return file_.add(
          Leaf{Leaf::Kind::kUri, std::string(uri), at(node), {}, node.attribute("type").value()});
    if (special != "NULL" && special != "VOID" && special != "GARBAGE")
      stop(node, "the special rules are NULL, VOID and GARBAGE");
    return file_.add_rule_name(special, at(node));
  }

  RuleFile& file_;
  Text text_;
};

}  // namespace

void parse_srgs_xml(RuleFile& file) { XmlReader(file).read(); }

}  // namespace tsebe
