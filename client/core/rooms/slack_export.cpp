#include "client/core/rooms/slack_export.h"

#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "client/text/emoji_names.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <zip.h>

namespace sotto::core {
namespace {

constexpr std::uint64_t LargestSlackFile = std::uint64_t{100} << 20;
constexpr qsizetype MostImportedReactions = 200;

/// One line, short enough, without what no label may hold.
QString asLabel(const QString& text) {
    QString label;
    for (const char32_t character : text.simplified().left(2 * e2ee::MaxLabelLength).toUcs4()) {
        if (const QString longer = label + QString::fromUcs4(&character, 1); e2ee::isLabel(longer))
            label = longer;
    }
    return label.trimmed();
}

QString firstText(std::initializer_list<QJsonValue> values) {
    const auto* found = std::ranges::find_if(
        values, [](const QJsonValue& value) { return !value.toString().trimmed().isEmpty(); });
    return found != values.end() ? found->toString() : QString();
}

QString replaced(const QString& text, const QRegularExpression& pattern,
                 const std::function<QString(const QRegularExpressionMatch&)>& by) {
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        result += text.sliced(done, match.capturedStart() - done) + by(match);
        done = match.capturedEnd();
    }
    return result + text.sliced(done);
}

/// Slack's own notices, such as that someone has joined, are no messages.
bool isWritten(const QJsonObject& message) {
    static const QStringList Kinds{
        u""_s,           u"bot_message"_s,  u"me_message"_s, u"thread_broadcast"_s, u"reply_broadcast"_s,
        u"file_share"_s, u"file_comment"_s, u"tombstone"_s};
    return message["type"_L1].toString(u"message"_s) == "message"_L1 &&
           Kinds.contains(message["subtype"_L1].toString()) && message["ts"_L1].toString().toDouble() > 0;
}

} // namespace

Result<SlackExport> SlackExport::open(const QString& path) {
    if (QFile file(path); !file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::FileUnreadable, path + ": "_L1 + file.errorString()};
    SlackExport opened;
    zip* archive = zip_open(QFile::encodeName(path).constData(), ZIP_RDONLY, nullptr);
    if (archive == nullptr)
        return Error{ErrorCode::NotASlackExport, u"no ZIP file, or cut off"_s};
    opened.m_archive.reset(archive, zip_discard);

    QMap<QString, std::uint64_t> files;
    std::optional<QString> top;
    for (zip_int64_t index = zip_get_num_entries(archive, 0); index-- > 0;) {
        const QString name = QString::fromUtf8(zip_get_name(archive, index, 0))
                                 .replace(u'\\', u'/')
                                 .normalized(QString::NormalizationForm_C);
        files.insert(name, index);
        // Whoever has unpacked it and packed it again has put a folder around it.
        if (name.section(u'/', -1) == "channels.json"_L1 &&
            (!top || name.size() < top->size() + "channels.json"_L1.size()))
            top = name.chopped("channels.json"_L1.size());
    }
    const auto arrayNamed = [&](QLatin1StringView name) {
        const auto file = files.constFind(top.value_or(QString()) + name);
        return file != files.constEnd() ? opened.readArray(*file) : std::nullopt;
    };
    const auto channels = arrayNamed("channels.json"_L1);
    if (!channels)
        return Error{ErrorCode::NotASlackExport,
                     top ? u"channels.json cannot be read"_s : u"no channels.json"_s};
    opened.readUsers(arrayNamed("users.json"_L1).value_or(QJsonArray()));
    for (const auto& [file, cause] :
         {std::pair("groups.json"_L1, u"private_channels"_s), std::pair("dms.json"_L1, u"direct_chats"_s),
          std::pair("mpims.json"_L1, u"direct_chats"_s)}) {
        if (const qsizetype count = arrayNamed(file).value_or(QJsonArray()).size(); count > 0)
            opened.m_leftOut[cause] += static_cast<int>(count);
    }

    for (const auto& value : *channels) {
        const QJsonObject fields = value.toObject();
        const QString name = fields["name"_L1].toString().normalized(QString::NormalizationForm_C);
        Channel channel{asLabel(firstText({fields["id"_L1], name})), asLabel(name),
                        firstText({fields["topic"_L1]["value"_L1], fields["purpose"_L1]["value"_L1]}),
                        fields["is_archived"_L1].toBool()};
        if (channel.name.isEmpty() || opened.m_names.contains(channel.id) ||
            fields["is_private"_L1].toBool()) {
            ++opened.m_leftOut[fields["is_private"_L1].toBool() ? u"private_channels"_s : u"unreadable"_s];
            continue;
        }
        const QString folder = top.value() + name + u'/';
        for (auto file = files.lowerBound(folder); file != files.end() && file.key().startsWith(folder);
             ++file) {
            if (file.key().endsWith(".json"_L1) && !file.key().sliced(folder.size()).startsWith(u'.'))
                channel.days.push_back(*file);
        }
        opened.m_names.insert(channel.id, channel.name);
        opened.m_channels.push_back(std::move(channel));
    }
    for (Channel& channel : opened.m_channels)
        channel.topic = opened.plainText(channel.topic).simplified();
    return opened;
}

std::optional<QJsonArray> SlackExport::readArray(std::uint64_t index) {
    zip_stat_t facts;
    if (zip_stat_index(m_archive.get(), index, 0, &facts) != 0 || facts.size > LargestSlackFile)
        return std::nullopt;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(m_archive.get(), index, 0),
                                                                 zip_fclose);
    // One byte more, so that it comes to the end and checks its sum.
    QByteArray bytes(static_cast<qsizetype>(facts.size) + 1, Qt::Uninitialized);
    char beyond = 0;
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != bytes.size() - 1 ||
        zip_fread(file.get(), &beyond, 1) != 0)
        return std::nullopt;
    bytes.chop(1);
    const QJsonDocument document = QJsonDocument::fromJson(bytes);
    return document.isArray() ? std::optional(document.array()) : std::nullopt;
}

void SlackExport::readUsers(const QJsonArray& users) {
    for (const auto& value : users) {
        const QJsonObject user = value.toObject();
        const QJsonValue profile = user["profile"_L1];
        m_names.insert(user["id"_L1].toString(),
                       asLabel(firstText({profile["real_name"_L1], user["real_name"_L1],
                                          profile["display_name"_L1], user["name"_L1]})));
    }
}

QString SlackExport::authorOf(const QJsonObject& message) const {
    if (QString known = m_names.value(message["user"_L1].toString(u"?"_s)); !known.isEmpty())
        return known;
    return asLabel(firstText({message["user_profile"_L1]["real_name"_L1], message["username"_L1],
                              message["bot_profile"_L1]["name"_L1], message["user"_L1]}));
}

QString SlackExport::emojiOf(const QString& name) {
    const auto known = m_emoji.constFind(name);
    return known != m_emoji.constEnd() ? *known
                                       : *m_emoji.insert(name, text::emojiNamed(name.section("::"_L1, 0, 0)));
}

QString SlackExport::plainText(const QString& text) {
    static const QRegularExpression Markup(
        uR"(<([^<>|]*+)(?:\|([^<>]*+))?>|(?<![\w/]):([a-z0-9_+-]{1,60}):(?::skin-tone-\d:)?)"_s);
    QString plain = replaced(text, Markup, [this](const QRegularExpressionMatch& match) -> QString {
        if (match.hasCaptured(3))
            return emojiOf(match.captured(3)).isEmpty() ? match.captured() : emojiOf(match.captured(3));
        const QString target = match.captured(1);
        QString label = match.captured(2);
        if (target.startsWith(u'@') || target.startsWith(u'#'))
            return target.front() +
                   m_names.value(target.sliced(1), label.isEmpty() ? target.sliced(1) : label);
        if (target.startsWith(u'!'))
            return label.isEmpty() ? u'@' + target.sliced(1) : label;
        if (label.isEmpty() || target.endsWith("//"_L1 + label))
            return QString(target);
        return target == "mailto:"_L1 + label ? label : u"%1 (%2)"_s.arg(label, target);
    });
    return plain.replace("&lt;"_L1, "<"_L1).replace("&gt;"_L1, ">"_L1).replace("&amp;"_L1, "&"_L1);
}

SlackExport::Message SlackExport::messageOf(const QJsonObject& fields, LeftOut& leftOut) {
    const QString stamp = fields["ts"_L1].toString();
    const QString thread = fields["thread_ts"_L1].toString();
    QStringList lines{plainText(fields["text"_L1].toString())};
    for (const auto& attachment : lines.first().isEmpty() ? fields["attachments"_L1].toArray() : QJsonArray())
        lines.append(plainText(
            firstText({attachment.toObject().value("text"_L1), attachment.toObject().value("fallback"_L1)})));
    // An export holds only their addresses at Slack.
    for (const auto& file : fields["files"_L1].toArray()) {
        lines.append(u"[%1]"_s.arg(file.toObject().value("name"_L1).toString(u"file"_s)));
        ++leftOut[u"files"_s];
    }
    lines.removeAll(QString());
    if (!fields["pinned_to"_L1].toArray().isEmpty())
        ++leftOut[u"pins"_s];

    e2ee::TextBody::Import imported{authorOf(fields)};
    for (const auto& value : fields["reactions"_L1].toArray()) {
        const QString name = value.toObject().value("name"_L1).toString();
        const QString emoji = emojiOf(name).isEmpty() ? asLabel(u':' + name + u':') : emojiOf(name);
        for (const auto& user : value.toObject().value("users"_L1).toArray()) {
            if (std::ssize(imported.reactions) < MostImportedReactions)
                imported.reactions.push_back(
                    {m_names.contains(user.toString()) ? m_names[user.toString()] : asLabel(user.toString()),
                     emoji});
            else
                ++leftOut[u"reactions"_s];
        }
    }
    return {stamp,
            thread == stamp ? QString() : thread,
            fields["subtype"_L1].toString().endsWith("_broadcast"_L1),
            WallTime(static_cast<qint64>(std::min(stamp.toDouble(), 1e11) * 1000 + 0.0005)),
            {lines.join(u'\n'), std::nullopt, std::move(imported)}};
}

std::vector<SlackExport::Message> SlackExport::readDay(std::uint64_t day, LeftOut& leftOut) {
    const auto array = readArray(day);
    if (!array)
        ++leftOut[u"unreadable"_s];
    std::vector<Message> messages;
    for (const auto& value : array.value_or(QJsonArray())) {
        if (isWritten(value.toObject()))
            messages.push_back(messageOf(value.toObject(), leftOut));
        else
            ++leftOut[u"notices"_s];
    }
    std::ranges::stable_sort(messages, {}, &Message::time);
    return messages;
}

} // namespace sotto::core
