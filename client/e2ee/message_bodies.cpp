#include "client/e2ee/message_bodies.h"

#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "client/e2ee/parsed_json.h"
#include "common/protocol/file_requests.h"
#include "common/protocol/json_fields.h"
#include "common/protocol/limits.h"
#include "common/protocol/object_writer.h"
#include "common/protocol/user_name.h"

namespace sotto::e2ee {
// Each body lists its fields once, for protocol::ObjectWriter and protocol::FieldReader.

void fields(auto& /*field*/, UnknownBody& /*body*/) {}

void fields(auto& field, MessageRef& reference) {
    field("author"_L1, reference.author);
    field("id"_L1, reference.id);
}

void fields(auto& field, TextBody::Import::Reaction& reaction) {
    field("from"_L1, reaction.from, 4 * MaxLabelLength);
    field("emoji"_L1, reaction.emoji, 4 * MaxLabelLength);
}

void fields(auto& field, TextBody::Import& imported) {
    field("author"_L1, imported.author, 4 * MaxLabelLength);
    field("reactions"_L1, imported.reactions, MaxListedMessages);
}

void fields(auto& field, TextBody& body) {
    field("text"_L1, body.text, protocol::MaxTextSize);
    field("quote"_L1, body.quote);
    field("imported"_L1, body.imported);
    field("formatted"_L1, body.formatted);
}

void fields(auto& field, PollBody& body) {
    field("question"_L1, body.question);
    field("options"_L1, body.options);
    field("single"_L1, body.single);
}

void fields(auto& field, VoteBody& body) {
    field("target"_L1, body.target);
    field("revision"_L1, body.revision);
    field("choices"_L1, body.choices);
}

void fields(auto& field, ForgetBody& body) {
    field("messages"_L1, body.messages, MaxListedMessages);
}

void fields(auto& field, ClearBody& body) {
    field("conversation"_L1, body.conversation, 2 * MaxLabelLength);
    field("lamport"_L1, body.lamport);
    field("stored_at"_L1, body.storedAt);
    field("leaves_list"_L1, body.leavesList);
}

void fields(auto& field, FileDetails& details) {
    field("caption"_L1, details.caption, protocol::MaxTextSize);
    field("formatted"_L1, details.formatted);
    field("album"_L1, details.album);
    field("milliseconds"_L1, details.milliseconds);
    field("waveform"_L1, details.waveform, MaxWaveformSize);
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
    field("details"_L1, body.details);
}

void fields(auto& field, TimerBody& body) {
    field("seconds"_L1, body.lifetime, MaxLifetime.count());
}

void fields(auto& field, CallBody& body) {
    field("signal"_L1, body.fields);
}

void fields(auto& field, EditBody& body) {
    field("target"_L1, body.target);
    field("revision"_L1, body.revision);
    field("text"_L1, body.text, protocol::MaxTextSize);
    field("formatted"_L1, body.formatted);
}

void fields(auto& field, DeleteBody& body) {
    field("target"_L1, body.target);
    field("author"_L1, body.author);
}

void fields(auto& field, PinBody& body) {
    field("target"_L1, body.target);
    field("revision"_L1, body.revision);
    field("pinned"_L1, body.pinned);
}

void fields(auto& field, RoomKeysBody& body) {
    field("room"_L1, body.room);
    field("keys"_L1, body.keys);
}

void fields(auto& field, RoomKeyQuestionBody& body) {
    field("room"_L1, body.room);
    field("lacks"_L1, body.lacks);
}

void fields(auto& field, OptionsBody& body) {
    field("conversation"_L1, body.conversation, 2 * MaxLabelLength);
    field("revision"_L1, body.revision);
    field("mentions_only"_L1, body.mentionsOnly);
    field("pinned"_L1, body.pinned);
    field("archived"_L1, body.archived);
    field("muted_until"_L1, body.mutedUntil);
    field("marked_unread"_L1, body.markedUnread);
    field("following"_L1, body.following);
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
    field("roster"_L1, item.roster);
    field("claim"_L1, item.claim);
}

void fields(auto& field, GroupChangesBody::Timer& timer) {
    field("seconds"_L1, timer.lifetime, MaxLifetime.count());
    field("set_at"_L1, timer.setAt);
}

void fields(auto& field, Epoch& epoch) {
    field("term"_L1, epoch.term);
    field("stamp"_L1, epoch.stamp);
}

void fields(auto& field, GroupChangesBody& body) {
    field("group"_L1, body.group);
    field("changes"_L1, body.changes);
    field("timer"_L1, body.timer);
    field("checkpoint"_L1, body.checkpoint);
    field("out"_L1, body.out);
    field("closes"_L1, body.closes);
}

void fields(auto& field, GroupQuestionBody& body) {
    field("group"_L1, body.group);
    field("unowned"_L1, body.unowned);
}

void fields(auto& field, ContactBody& body) {
    field("name"_L1, body.name);
    field("device_list"_L1, body.deviceList);
    field("revision"_L1, body.revision);
    field("trusted"_L1, body.trusted);
    field("verified"_L1, body.verified);
    field("blocked"_L1, body.blocked);
    field("removed"_L1, body.removed);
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
    field("returned"_L1, body.returned);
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
    field("lifetime"_L1, body.lifetime, MaxLifetime.count());
    field("remaining"_L1, body.remaining, MaxLifetime.count());
    field("awaited"_L1, body.awaited);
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
    field("timer"_L1, body.timer, MaxLifetime.count());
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
    field("and_earlier"_L1, lost.andEarlier);
}

void fields(auto& field, LostBody& body) {
    field("messages"_L1, body.messages, MaxListedMessages);
}

namespace {

/// What the types of its fields do not say about a body.
template <typename Body>
bool isSound(const Body& body) {
    if constexpr (std::is_same_v<Body, FileBody>)
        return body.key.size() == 32 && body.size <= protocol::FileLayout::MaxSize;
    else if constexpr (std::is_same_v<Body, ReactionBody>)
        return body.emoji.isEmpty() || isOneSymbol(body.emoji);
    else if constexpr (std::is_same_v<Body, TextBody>)
        return !body.imported || (isLabel(body.imported->author) &&
                                  std::ranges::all_of(body.imported->reactions, [](const auto& one) {
                                      return isLabel(one.from) && isLabel(one.emoji);
                                  }));
    else if constexpr (std::is_same_v<Body, PollBody>)
        return body.isSound();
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
MessageBody parseAlternative(QLatin1StringView type, const JsonView& json) {
    if constexpr (Index == std::variant_size_v<MessageBody>) {
        return UnknownBody{};
    } else {
        using Body = std::variant_alternative_t<Index, MessageBody>;
        if (type != Body::Type)
            return parseAlternative<Index + 1>(type, json);
        Body body;
        return protocol::FieldReader<JsonView>::readAll(json, body) && isSound(body)
                   ? MessageBody(std::move(body))
                   : UnknownBody{};
    }
}

} // namespace

bool PollBody::isSound() const {
    const auto fits = [](const QString& text, qsizetype limit) {
        return !text.trimmed().isEmpty() && text.isValidUtf16() && text.toUtf8().size() <= limit;
    };
    return fits(question, MaxQuestionSize) && options.size() >= 2 && std::ssize(options) <= MaxPollOptions &&
           std::ranges::all_of(options, [&](const QString& option) { return fits(option, MaxOptionSize); });
}

void writeTypeAndBody(protocol::ObjectWriter& field, const MessageBody& body) {
    std::visit(
        [&field](const auto& typed) {
            field("type"_L1, typed.Type);
            field("body"_L1, typed);
        },
        body);
}

MessageBody parseBody(QLatin1StringView type, const JsonView& json) {
    return parseAlternative(type, json);
}

} // namespace sotto::e2ee
