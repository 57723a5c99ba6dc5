#include "common/protocol/invite_link.h"

#include "common/base/encoding.h"
#include "common/protocol/limits.h"

#include <QRegularExpression>

namespace sotto::protocol {
namespace {

constexpr std::uint8_t LinkVersion = 1;
constexpr qsizetype LinkCodeLength = 68;
/// Without a name.
constexpr qsizetype TeamCodeLength = 112;
constexpr qsizetype TeamNameSizeOffset = 81;
constexpr QLatin1StringView LinkScheme("sotto://");

QLatin1StringView pathOf(InviteLink::Kind kind) {
    switch (kind) {
    case InviteLink::Kind::Account: return "/join/"_L1;
    case InviteLink::Kind::Device: return "/link/"_L1;
    case InviteLink::Kind::Recovery: return "/recover/"_L1;
    case InviteLink::Kind::Server: return "/server/"_L1;
    default: return "/team/"_L1;
    }
}

/// With its name, a team link's code fills whole groups of base64.
qsizetype paddedNameSize(qsizetype size) {
    return (size + 2) / 3 * 3;
}

/// Other words may follow it, so its length must show in its start.
qsizetype codeLengthOf(InviteLink::Kind kind, QStringView text) {
    if (kind != InviteLink::Kind::Team)
        return LinkCodeLength;
    const QByteArray start =
        QByteArray::fromBase64(text.left(TeamCodeLength).toLatin1(), QByteArray::Base64UrlEncoding);
    const auto nameSize =
        static_cast<std::uint8_t>(start.size() > TeamNameSizeOffset ? start[TeamNameSizeOffset] : 0);
    return TeamCodeLength + paddedNameSize(std::min<qsizetype>(nameSize, MaxNameLength)) / 3 * 4;
}

/// Mail programs wrap long lines, quote them with ">", and add invisible break and direction marks.
QString unwrapped(QString text) {
    static const QRegularExpression filler(u"\\R[\\s>]*|[\\s\\p{Cf}]"_s,
                                           QRegularExpression::UseUnicodePropertiesOption);
    return text.remove(filler);
}

/// Captures the address, the path and the code.
QRegularExpressionMatch findLink(const QString& pasted) {
    static const QRegularExpression shape(u"sotto://([^/]*)(/[a-z]*/?)?([\\w-]*)"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    return shape.match(unwrapped(pasted));
}

} // namespace

bool InviteLink::isOfKind(const QString& pasted, Kind kind) {
    return findLink(pasted).captured(2) == pathOf(kind);
}

Result<InviteLink> InviteLink::parse(const QString& pasted, Kind expected) {
    const QRegularExpressionMatch match = findLink(pasted);
    const ErrorCode isOther = expected == Kind::Recovery ? ErrorCode::NotARecoveryLink : ErrorCode::NotALink;
    if (!match.hasMatch())
        return isOther;
    if (expected == Kind::Account && (isOfKind(pasted, Kind::Device) || isOfKind(pasted, Kind::Recovery)))
        return ErrorCode::LinkNeedsNoName;
    if (expected == Kind::Account && !pathOf(expected).startsWith(match.capturedView(2)))
        expected = Kind::Team;
    if (!pathOf(expected).startsWith(match.capturedView(2)))
        return isOther;
    const qsizetype length = codeLengthOf(expected, match.capturedView(3));
    if (match.capturedLength(3) < length)
        return ErrorCode::LinkCutOff;

    const QByteArray code =
        QByteArray::fromBase64(match.capturedView(3).first(length).toLatin1(), QByteArray::Base64UrlEncoding);
    Reader reader(code);
    const std::uint8_t version = reader.u8();
    InviteLink link{{}, reader.fixed<crypto::Digest>(), reader.fixed<InviteToken>(), expected};
    if (expected == Kind::Team) {
        link.team = reader.fixed<crypto::Digest>();
        const qsizetype size = reader.u8();
        link.name = QString::fromLatin1(reader.raw(paddedNameSize(size))).left(size);
    }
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
    Writer writer;
    writer.u8(LinkVersion).raw(authority).raw(token);
    if (kind == Kind::Team)
        writer.raw(team)
            .u8(static_cast<std::uint8_t>(name.size()))
            .raw(name.toLatin1().leftJustified(paddedNameSize(name.size()), '\0'));
    const QByteArray content = writer.take();
    const QByteArray code = Writer().raw(content).u16(qChecksum(content)).take();
    return LinkScheme + server.toString() + pathOf(kind) +
           QString::fromLatin1(code.toBase64(QByteArray::Base64UrlEncoding));
}

} // namespace sotto::protocol
