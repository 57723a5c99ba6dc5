#include "client/text/emoji_names.h"

#include "client/text/unicode.h"
#include "common/base/literals.h"

#include <QHash>

namespace sotto::text {

QString emojiNamed(const QString& name) {
    // The common ones that do not go by their names in Unicode.
    static const QHash<QString, QString> Nicknames{
        {u"+1"_s, u"👍"_s},           {u"thumbsup"_s, u"👍"_s},
        {u"-1"_s, u"👎"_s},           {u"thumbsdown"_s, u"👎"_s},
        {u"heart"_s, u"❤️"_s},         {u"joy"_s, u"😂"_s},
        {u"tada"_s, u"🎉"_s},         {u"white_check_mark"_s, u"✅"_s},
        {u"pray"_s, u"🙏"_s},         {u"clap"_s, u"👏"_s},
        {u"raised_hands"_s, u"🙌"_s}, {u"wave"_s, u"👋"_s},
        {u"ok_hand"_s, u"👌"_s},      {u"100"_s, u"💯"_s},
        {u"smile"_s, u"😄"_s},        {u"smiley"_s, u"😃"_s},
        {u"grinning"_s, u"😀"_s},     {u"laughing"_s, u"😆"_s},
        {u"wink"_s, u"😉"_s},         {u"blush"_s, u"😊"_s},
        {u"sob"_s, u"😭"_s},          {u"cry"_s, u"😢"_s},
        {u"sweat_smile"_s, u"😅"_s},  {u"heart_eyes"_s, u"😍"_s},
        {u"sunglasses"_s, u"😎"_s},   {u"scream"_s, u"😱"_s},
        {u"open_mouth"_s, u"😮"_s},   {u"muscle"_s, u"💪"_s},
        {u"point_up"_s, u"☝️"_s},      {u"x"_s, u"❌"_s},
        {u"warning"_s, u"⚠️"_s},       {u"bulb"_s, u"💡"_s},
        {u"star"_s, u"⭐"_s},         {u"coffee"_s, u"☕"_s},
        {u"question"_s, u"❓"_s},     {u"exclamation"_s, u"❗"_s},
        {u"see_no_evil"_s, u"🙈"_s},  {u"upside_down_face"_s, u"🙃"_s},
        {u"facepalm"_s, u"🤦"_s},     {u"boom"_s, u"💥"_s}};
    if (const auto nickname = Nicknames.find(name); nickname != Nicknames.end())
        return *nickname;
    UErrorCode status = U_ZERO_ERROR;
    const UChar32 character = u_charFromName(
        U_UNICODE_CHAR_NAME, name.toUpper().replace(u'_', u' ').toLatin1().constData(), &status);
    if (U_FAILURE(status) != 0 || !has(character, UCHAR_EXTENDED_PICTOGRAPHIC))
        return {};
    return toQString(icu::UnicodeString(character)) +
           (has(character, UCHAR_EMOJI_PRESENTATION) ? QString() : u"\uFE0F"_s);
}

} // namespace sotto::text
