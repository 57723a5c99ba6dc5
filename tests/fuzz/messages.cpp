#include "client/core/search/text_peek.h"
#include "client/core/transfer/file_name.h"
#include "client/core/transfer/image_size.h"
#include "client/e2ee/message.h"
#include "client/text/markup.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using namespace e2ee;

void checkFileName(const QString& offered) {
    const QString name = core::safeFileName(offered, 2);
    expect(!name.isEmpty() && !name.startsWith(u'.') && !name.contains(u'/') && !name.contains(QChar()) &&
               name.toUtf8().size() <= core::NameRules().longest,
           "a file's name stays in its folder, visible and short enough");
}

void checkMarkup(const QString& source) {
    const text::Rendering rendering = text::render(source);
    for (const text::Span& span : rendering.spans) {
        expect(span.start >= 0 && span.length >= 0 && span.end() <= rendering.text.size(),
               "a span lies within its text");
        expect(span.link.isEmpty() || span.link.scheme().startsWith("http"_L1) ||
                   span.link.scheme() == "mailto"_L1,
               "a link leads to the web or to mail");
    }
}

void readMessage(ByteView input) {
    checkMarkup(QString::fromUtf8(input));
    std::ignore = core::imageSize(input);
    core::TextPeek peek;
    std::ignore = peek.textOf(input);
    const auto message = Message::fromJson(input);
    if (!message)
        return;

    const QByteArray written = message->toJson();
    const auto again = Message::fromJson(written);
    expect(again && again->body.index() == message->body.index() && again->toJson() == written,
           "a message that was read is written so that it reads the same");
    if (const auto* text = std::get_if<TextBody>(&again->body))
        expect(peek.textOf(written).value_or(text->text) == text->text,
               "a search reads what the parser reads");
    if (const auto* file = std::get_if<FileBody>(&message->body))
        checkFileName(file->name);
}

template <typename... Bodies>
std::vector<MessageBody> oneOfEach(const std::variant<Bodies...>& /*kinds*/) {
    return {Bodies{}...};
}

} // namespace

Target messagesTarget() {
    std::vector<MessageBody> bodies = oneOfEach(MessageBody());
    bodies.insert(bodies.end(),
                  {TextBody{u"Grüße \"\\\n\u0001 🔒"_s, MessageRef{}},
                   FileBody{{}, QByteArray(32, 'k'), 1, {}, u"../a\u202egnp.tar.gz"_s, 2, 3},
                   PollBody{u"Where?"_s, {u"Here"_s, u"There"_s}},
                   FileBody{.key = QByteArray(32, 'k'), .details = FileDetails{u"a caption"_s}},
                   EditBody{{}, 1, u"edited"_s}, ReactionBody{{}, 1, u"👍"_s}, ReadBody{{MessageRef{}}},
                   CardBody{1, u"Ana"_s, "picture"_ba}, GroupChangesBody{{}, {{"record"_ba, "title"_ba}}},
                   ReceiptBody{{MessageId{}}}, ContactBody{u"ben"_s, "list"_ba, 1},
                   LostBody{{{{}, 1, GroupId{}}}}});
    QByteArrayList seeds{"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\1\0"_ba, "GIF89a\1\1\1\1"_ba,
                         "> **a** ||_b_||\n- [c](https://d.org)\n```e\nf\n```"_ba,
                         "\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x11\x08\1\0\1\0"_ba};
    for (const MessageBody& body : bodies)
        seeds << Message{{}, 1, 1s, body, GroupRef{{}, {ChangeId{}}}, 30s}.toJson();
    return {seeds, readMessage};
}

} // namespace sotto::fuzz
