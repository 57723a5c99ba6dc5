#include "common/protocol/invite_link.h"

#include "common/base/encoding.h"

#include <QRegularExpression>

namespace sotto::protocol {
namespace {

constexpr std::uint8_t LinkVersion = 1;
constexpr qsizetype LinkCodeLength = 68;
constexpr QLatin1StringView LinkScheme("sotto://");

QLatin1StringView pathOf(InviteLink::Kind kind) {
    return kind == InviteLink::Kind::Account ? "/join/"_L1 : "/link/"_L1;
}

/// Mail programs wrap long lines, quote them with ">", and add invisible break and direction marks.
QString unwrapped(QString text) {
    static const QRegularExpression filler(u"\\R[\\s>]*|[\\s\\p{Cf}]"_s,
                                           QRegularExpression::UseUnicodePropertiesOption);
    return text.remove(filler);
}

} // namespace

Result<InviteLink> InviteLink::parse(const QString& pasted, Kind expected) {
    static const QRegularExpression shape(u"sotto://([^/]*)(/[a-z]*/?)?([\\w-]*)"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = shape.match(unwrapped(pasted));
    if (!match.hasMatch())
        return ErrorCode::NotALink;
    if (expected == Kind::Account && match.capturedView(2) == pathOf(Kind::Device))
        return ErrorCode::LinkNeedsNoName;
    if (!pathOf(expected).startsWith(match.capturedView(2)))
        return ErrorCode::NotALink;
    if (match.capturedLength(3) < LinkCodeLength)
        return ErrorCode::LinkCutOff;

    const QByteArray code = QByteArray::fromBase64(match.capturedView(3).first(LinkCodeLength).toLatin1(),
                                                   QByteArray::Base64UrlEncoding);
    Reader reader(code);
    const std::uint8_t version = reader.u8();
    InviteLink link{{}, reader.fixed<crypto::Digest>(), reader.fixed<InviteToken>(), expected};
    if (reader.u16() != qChecksum(ByteView(code).chopped(2)))
        return ErrorCode::LinkDamaged;
    if (version != LinkVersion)
        return ErrorCode::NewerFormat;

    const auto server = ServerAddress::parse(match.captured(1));
    if (!server)
        return server.error();
    link.server = *server;
    return link;
}

QString InviteLink::toString() const {
    const QByteArray content = Writer().u8(LinkVersion).raw(authority).raw(token).take();
    const QByteArray code = Writer().raw(content).u16(qChecksum(content)).take();
    return LinkScheme + server.toString() + pathOf(kind) +
           QString::fromLatin1(code.toBase64(QByteArray::Base64UrlEncoding));
}

} // namespace sotto::protocol
