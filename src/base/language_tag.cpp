#include "base/language_tag.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tsebe {
namespace {

// ISO 639-1 to ISO 639-3.
constexpr std::string_view kLongCodes =
    "aa:aar ab:abk ae:ave af:afr ak:aka am:amh an:arg ar:ara as:asm av:ava ay:aym az:aze ba:bak be:bel "
    "bg:bul bi:bis bm:bam bn:ben bo:bod br:bre bs:bos ca:cat ce:che ch:cha co:cos cr:cre cs:ces cu:chu "
    "cv:chv cy:cym da:dan de:deu dv:div dz:dzo ee:ewe el:ell en:eng eo:epo es:spa et:est eu:eus fa:fas "
    "ff:ful fi:fin fj:fij fo:fao fr:fra fy:fry ga:gle gd:gla gl:glg gn:grn gu:guj gv:glv ha:hau he:heb "
    "hi:hin ho:hmo hr:hrv ht:hat hu:hun hy:hye hz:her ia:ina id:ind ie:ile ig:ibo ii:iii ik:ipk io:ido "
    "is:isl it:ita iu:iku ja:jpn jv:jav ka:kat kg:kon ki:kik kj:kua kk:kaz kl:kal km:khm kn:kan ko:kor "
    "kr:kau ks:kas ku:kur kv:kom kw:cor ky:kir la:lat lb:ltz lg:lug li:lim ln:lin lo:lao lt:lit lu:lub "
    "lv:lav mg:mlg mh:mah mi:mri mk:mkd ml:mal mn:mon mr:mar ms:msa mt:mlt my:mya na:nau nb:nob nd:nde "
    "ne:nep ng:ndo nl:nld nn:nno no:nor nr:nbl nv:nav ny:nya oc:oci oj:oji om:orm or:ori os:oss pa:pan "
    "pi:pli pl:pol ps:pus pt:por qu:que rm:roh rn:run ro:ron ru:rus rw:kin sa:san sc:srd sd:snd se:sme "
    "sg:sag sh:hbs si:sin sk:slk sl:slv sm:smo sn:sna so:som sq:sqi sr:srp ss:ssw st:sot su:sun sv:swe "
    "sw:swa ta:tam te:tel tg:tgk th:tha ti:tir tk:tuk tl:tgl tn:tsn to:ton tr:tur ts:tso tt:tat tw:twi "
    "ty:tah ug:uig uk:ukr ur:urd uz:uzb ve:ven vi:vie vo:vol wa:wln wo:wol xh:xho yi:yid yo:yor za:zha "
    "zh:zho zu:zul ";

}  // namespace

std::optional<std::string> language_of_tag(std::string_view tag) {
  const std::string code = fold(tag.substr(0, tag.find_first_of("-_")));
  if (!std::ranges::all_of(code, [](char c) { return c >= 'a' && c <= 'z'; })) return std::nullopt;
  if (code == "mul" || code == "und") return "";
  if (code.size() == 3) return code;
  const std::size_t at = kLongCodes.find(code + ':');
  if (code.size() != 2 || at == std::string_view::npos) return std::nullopt;
  return std::string(kLongCodes.substr(at + 3, 3));
}

std::vector<std::string> languages_of(std::string_view cell) {
  std::string spaced(cell);
  std::ranges::replace(spaced, ',', ' ');
  std::vector<std::string> codes;
  for (const std::string_view tag : split_words(spaced)) {
    const auto code = language_of_tag(tag);
    if (!code)
      throw Error(fmt::format(
          "\"{}\" is no language code, such as nso or eng; write codes, or rename the column to ignore it",
          tag));
    codes.push_back(code->empty() ? fold(tag.substr(0, 3)) : *code);
  }
  return codes;
}

}  // namespace tsebe
