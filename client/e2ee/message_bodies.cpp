#include "client/e2ee/message_bodies.h"

#include "client/e2ee/json_writer.h"
#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "common/protocol/file_requests.h"
#include "common/protocol/limits.h"
#include "common/protocol/user_name.h"

#include <QJsonDocument>

namespace sotto::e2ee {
namespace {

// Each body's fields are listed once, in a fields() that both of these visit.

class BodyWriter {
public:
    explicit BodyWriter(JsonWriter& json) : m_json(json) {}

    template <typename T>
    void operator()(QLatin1StringView name, const T& value, qsizetype /*limit*/ = 0) {
        m_json.key(name);
        write(value);
    }

    template <typename T>
    void operator()(QLatin1StringView name, const std::optional<T>& value) {
        if (value)
            (*this)(name, *value);
    }

    template <typename T>
    void write(const T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            m_json.boolean(value);
        } else if constexpr (std::is_integral_v<T>) {
            m_json.number(static_cast<qint64>(value));
        } else if constexpr (requires { T::Size; }) {
            m_json.hex(value);
        } else {
            m_json.open('{');
            // fields() takes what it may fill, and a writer only reads.
            fields(*this, const_cast<T&>(value));
            m_json.close('}');
        }
    }

    template <typename T>
    void write(const std::vector<T>& values) {
        m_json.open('[');
        for (const T& value : values)
            write(value);
        m_json.close(']');
    }

    void write(const QString& text) { m_json.string(text); }
    void write(const QByteArray& bytes) { m_json.word(QLatin1StringView(bytes.toBase64())); }
    void write(std::chrono::seconds duration) { m_json.number(duration.count()); }
    void write(const QJsonObject& object) {
        m_json.raw(QJsonDocument(object).toJson(QJsonDocument::Compact));
    }

private:
    JsonWriter& m_json;
};

/// A missing number or flag reads as zero or false. Anything else that is missing or unfit fails the body.
class BodyReader {
public:
    explicit BodyReader(const QJsonObject& json) : m_json(json) {}

    bool ok() const { return m_ok; }

    template <typename T>
    void operator()(QLatin1StringView name, T& value) {
        m_ok = m_ok && read(m_json[name], value);
    }

    /// `limit` counts bytes, of UTF-8 for a text, or items.
    template <typename T>
    void operator()(QLatin1StringView name, T& value, qsizetype limit) {
        (*this)(name, value);
        if constexpr (std::is_same_v<T, QString>)
            m_ok = m_ok && (value.size() <= limit / 3 || value.toUtf8().size() <= limit);
        else
            m_ok = m_ok && std::ssize(value) <= limit;
    }

    template <typename T>
    void operator()(QLatin1StringView name, std::optional<T>& value) {
        if (m_json.contains(name))
            (*this)(name, value.emplace());
    }

    template <typename T>
    static bool read(const QJsonValue& json, T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            value = json.toBool();
            return true;
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(naturalNumber(json));
            return std::cmp_equal(value, naturalNumber(json));
        } else if constexpr (requires { T::Size; }) {
            const auto parsed = T::fromHex(json.toString());
            value = parsed.value_or(T{});
            return parsed.has_value();
        } else {
            const QJsonObject object = json.toObject();
            BodyReader reader(object);
            fields(reader, value);
            return reader.ok();
        }
    }

    template <typename T>
    static bool read(const QJsonValue& json, std::vector<T>& values) {
        const QJsonArray array = json.toArray();
        return json.isArray() && std::all_of(array.begin(), array.end(), [&](const QJsonValue& item) {
                   return read(item, values.emplace_back());
               });
    }

    static bool read(const QJsonValue& json, QString& text) {
        text = json.toString();
        return json.isString();
    }

    static bool read(const QJsonValue& json, QByteArray& bytes) {
        bytes = protocol::fromBase64(json);
        return json.isString();
    }

    static bool read(const QJsonValue& json, std::chrono::seconds& duration) {
        duration = std::chrono::seconds(naturalNumber(json));
        return duration <= MaxLifetime;
    }

    static bool read(const QJsonValue& json, QJsonObject& object) {
        object = json.toObject();
        return json.isObject();
    }

private:
    const QJsonObject& m_json;
    bool m_ok = true;
};

void fields(auto& /*field*/, UnknownBody& /*body*/) {}

void fields(auto& field, MessageRef& reference) {
    field("author"_L1, reference.author);
    field("id"_L1, reference.id);
}

void fields(auto& field, TextBody& body) {
    field("text"_L1, body.text, protocol::MaxTextSize);
    field("quote"_L1, body.quote);
}

void fields(auto& field, RequestBody& body) {
    field("text"_L1, body.text, protocol::MaxTextSize);
}

void fields(auto& field, ReplyBody& body) {
    field("accepted"_L1, body.accepted);
}

void fields(auto& field, FileBody& body) {
    field("file"_L1, body.file);
    field("key"_L1, body.key);
    field("size"_L1, body.size);
    field("sha256"_L1, body.sha256);
    field("name"_L1, body.name, MaxFileNameSize);
    field("width"_L1, body.width);
    field("height"_L1, body.height);
}

void fields(auto& field, TimerBody& body) {
    field("seconds"_L1, body.lifetime);
}

void fields(auto& field, CallBody& body) {
    field("signal"_L1, body.fields);
}

void fields(auto& field, EditBody& body) {
    field("target"_L1, body.target);
    field("revision"_L1, body.revision);
    field("text"_L1, body.text, protocol::MaxTextSize);
}

void fields(auto& field, DeleteBody& body) {
    field("target"_L1, body.target);
}

void fields(auto& field, ReactionBody& body) {
    field("target"_L1, body.target);
    field("revision"_L1, body.revision);
    field("emoji"_L1, body.emoji);
}

void fields(auto& field, ReadBody& body) {
    field("messages"_L1, body.messages, MaxListedMessages);
}

void fields(auto& field, CardBody& body) {
    field("revision"_L1, body.revision);
    field("display_name"_L1, body.displayName, 4 * MaxLabelLength);
    field("avatar"_L1, body.avatar, MaxAvatarSize);
}

void fields(auto& field, GroupChangesBody::Item& item) {
    field("record"_L1, item.record);
    field("title"_L1, item.title);
}

void fields(auto& field, GroupChangesBody::Timer& timer) {
    field("seconds"_L1, timer.lifetime);
    field("set_at"_L1, timer.setAt);
}

void fields(auto& field, GroupChangesBody& body) {
    field("group"_L1, body.group);
    field("changes"_L1, body.changes);
    field("timer"_L1, body.timer);
}

void fields(auto& field, GroupQuestionBody& body) {
    field("group"_L1, body.group);
}

void fields(auto& field, ContactBody& body) {
    field("name"_L1, body.name);
    field("device_list"_L1, body.deviceList);
    field("revision"_L1, body.revision);
    field("trusted"_L1, body.trusted);
    field("verified"_L1, body.verified);
    field("blocked"_L1, body.blocked);
    field("relation"_L1, body.relation);
    field("card"_L1, body.card);
}

void fields(auto& field, DeviceNameBody& body) {
    field("revision"_L1, body.revision);
    field("name"_L1, body.name, 4 * MaxLabelLength);
}

void fields(auto& field, CatchUpBody& body) {
    field("conversations"_L1, body.conversations, MaxListedConversations);
}

void fields(auto& field, InventoryBody& body) {
    field("conversation"_L1, body.conversation);
    field("after"_L1, body.after);
    field("last"_L1, body.last);
    field("fingerprints"_L1, body.fingerprints);
}

void fields(auto& field, RowCopyBody& body) {
    field("conversation"_L1, body.conversation);
    field("row"_L1, body.row);
    field("author_name"_L1, body.authorName, protocol::MaxNameLength);
    field("lamport"_L1, body.lamport);
    field("message"_L1, body.message);
    field("progress"_L1, body.progress);
    field("unread"_L1, body.unread);
    field("held"_L1, body.held);
    field("lifetime"_L1, body.lifetime);
    field("remaining"_L1, body.remaining);
}

void fields(auto& field, AmendmentCopyBody& body) {
    field("conversation"_L1, body.conversation);
    field("record"_L1, body.record);
}

void fields(auto& field, UndeliveredBody& body) {
    field("message"_L1, body.message);
    field("reader"_L1, body.reader);
}

void fields(auto& /*field*/, StateQuestionBody& /*body*/) {}

void fields(auto& field, StateBody& body) {
    field("timer"_L1, body.timer);
    field("timer_set_at"_L1, body.timerSetAt);
    field("accepted"_L1, body.accepted);
    field("requested"_L1, body.requested);
    field("declined"_L1, body.declined);
}

void fields(auto& /*field*/, ReminderBody& /*body*/) {}

void fields(auto& field, GroupJoinBody& body) {
    field("group"_L1, body.group);
}

void fields(auto& field, PrivacyBody& body) {
    field("revision"_L1, body.revision);
    field("delivery_receipts"_L1, body.deliveryReceipts);
    field("read_receipts"_L1, body.readReceipts);
    field("typing"_L1, body.typing);
}

void fields(auto& field, ReceiptBody& body) {
    field("delivered"_L1, body.delivered, MaxListedMessages);
    field("silent"_L1, body.silent);
    field("kept"_L1, body.kept);
    field("refused"_L1, body.refused);
}

void fields(auto& field, ResendBody& body) {
    field("channel"_L1, body.channel);
    field("from"_L1, body.from);
    field("to"_L1, body.to);
    field("broken"_L1, body.broken);
}

void fields(auto& field, MovedBody& body) {
    field("channel"_L1, body.channel);
    field("end"_L1, body.end);
}

void fields(auto& field, LostBody::Lost& lost) {
    field("id"_L1, lost.id);
    field("lamport"_L1, lost.lamport);
    field("group"_L1, lost.group);
}

void fields(auto& field, LostBody& body) {
    field("messages"_L1, body.messages, MaxListedMessages);
}

/// What the types of its fields do not say about a body.
template <typename Body>
bool isSound(const Body& body) {
    if constexpr (std::is_same_v<Body, FileBody>)
        return body.key.size() == 32 && body.size <= protocol::FileLayout::MaxSize;
    else if constexpr (std::is_same_v<Body, ReactionBody>)
        return body.emoji.isEmpty() || isOneSymbol(body.emoji);
    else if constexpr (std::is_same_v<Body, CardBody>)
        return isLabel(body.displayName);
    else if constexpr (std::is_same_v<Body, ContactBody>)
        return protocol::isUserName(body.name) && (!body.card || isSound(*body.card));
    else if constexpr (std::is_same_v<Body, DeviceNameBody>)
        return isLabel(body.name);
    else if constexpr (std::is_same_v<Body, ReceiptBody>)
        return (!body.kept || std::ssize(*body.kept) <= MaxListedMessages) &&
               (!body.refused || std::ssize(*body.refused) <= MaxListedMessages);
    else
        return true;
}

/// Reads the alternative of MessageBody, from `Index` on, whose Type is `type`.
template <std::size_t Index = 0>
MessageBody parseAlternative(const QString& type, const QJsonObject& json) {
    if constexpr (Index == std::variant_size_v<MessageBody>) {
        return UnknownBody{};
    } else {
        using Body = std::variant_alternative_t<Index, MessageBody>;
        if (type != Body::Type)
            return parseAlternative<Index + 1>(type, json);
        Body body;
        BodyReader reader(json);
        fields(reader, body);
        return reader.ok() && isSound(body) ? MessageBody(std::move(body)) : UnknownBody{};
    }
}

} // namespace

qint64 naturalNumber(const QJsonValue& value) {
    const qint64 number = value.toInteger();
    return number >= 0 && number <= MaxJsonInteger ? number : 0;
}

void writeTypeAndBody(JsonWriter& json, const MessageBody& body) {
    std::visit(
        [&json](const auto& typed) {
            json.key("type"_L1).word(typed.Type);
            BodyWriter{json}("body"_L1, typed);
        },
        body);
}

MessageBody parseBody(const QString& type, const QJsonObject& json) {
    return parseAlternative(type, json);
}

} // namespace sotto::e2ee
