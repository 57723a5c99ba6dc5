#include "common/protocol/invite_link.h"
#include "common/protocol/user_name.h"
#include "server/commands/commands.h"
#include "server/setup/config.h"
#include "server/setup/quantities.h"
#include "server/setup/wording.h"

namespace sotto::server {
namespace {

struct InviteTerms {
    qint64 uses = 0;
    std::chrono::seconds lifetime{};
    /// A port of 0 stands for the server's own.
    std::optional<protocol::ServerAddress> host;
    bool isForFounder = false;
};

Error teamExists() {
    return refusal(u"This server has a team already. Its owner can hand it over."_s);
}

Result<InviteTerms> readInviteTerms(const Arguments& options) {
    const auto uses = parseCount(options.value(u"uses"_s));
    if (!uses)
        return misuse(
            u"--uses cannot be \"%1\". Give a whole number above 0."_s.arg(options.value(u"uses"_s)));
    const auto lifetime = parseDuration(options.value(u"expires"_s));
    if (!lifetime) {
        return misuse(u"--expires cannot be \"%1\". Give a number and s, m, h or d, such as 7d."_s.arg(
            options.value(u"expires"_s)));
    }
    Config config;
    if (options.isSet(u"host"_s)) {
        if (const auto set = config.set(u"host"_s, options.value(u"host"_s)); !set)
            return misuse(u"--"_s + set.error().detail);
    }
    if (options.isSet(u"owner"_s) && *uses > 1)
        return misuse(u"An invite with --owner is for one person. Leave --uses out."_s);
    return InviteTerms{*uses, *lifetime, config.host, options.isSet(u"owner"_s)};
}

Result<protocol::InviteLink> addInvite(Store& store, const crypto::Provider& crypto,
                                       const InviteTerms& terms) {
    const auto authority = store.settings().authority();
    if (!authority)
        throw sql::Failure(authority.error());
    const auto own = store.settings().publicAddress();
    auto address = terms.host ? terms.host : own;
    if (!address)
        return refusal(u"The server's address is not known. Give it with --host."_s);
    if (address->port == 0)
        address->port = own ? own->port : protocol::DefaultPort;

    if (terms.isForFounder && store.team().id())
        return teamExists();

    const auto token = crypto.randomId<protocol::InviteToken>();
    store.invites().add(crypto.sha256({token}), terms.uses, SystemClock().now() + terms.lifetime);
    if (terms.isForFounder)
        store.settings().setFounder(crypto.sha256({token}));
    return protocol::InviteLink{*address, crypto.sha256({authority->certificate()}), token};
}

} // namespace

Result<> createInvite(Invocation& call) {
    const auto terms = readInviteTerms(call.options);
    if (!terms)
        return terms.error();
    Result<protocol::InviteLink> link = ErrorCode::Storage;
    if (auto written = call.write([&](Store& store) { link = addInvite(store, call.crypto, *terms); });
        !written)
        return written;
    if (!link)
        return link.error();
    printLine(link->toString());
    return {};
}

Result<> nameFounder(Invocation& call) {
    const auto normal = protocol::normalizeUserName(call.operand);
    const auto name = normal ? UserName::from(*normal) : std::nullopt;
    Result<> named;
    const auto written = call.write([&](Store& store) {
        store.lockRegistry();
        const auto account = name ? store.accounts().ownerOfName(*name) : std::nullopt;
        if (store.team().id())
            named = teamExists();
        else if (!account)
            named = refusal(u"There is no such member. \"sotto-server users\" lists them."_s);
        else
            store.settings().setFounder(*account);
    });
    return written ? named : written;
}

Result<> listInvites(Invocation& call) {
    std::vector<Invite> invites;
    if (auto read = call.read([&](Store& store) { invites = store.invites().usable(SystemClock().now()); });
        !read)
        return read;
    for (const Invite& invite : invites) {
        const QString expires =
            QDateTime::fromMSecsSinceEpoch(invite.expires.count()).toUTC().toString(Qt::ISODate);
        const QString id = QString::number(invite.id);
        if (call.wantsJson())
            printJson({{u"id"_s, id}, {u"uses_left"_s, invite.usesLeft}, {u"expires"_s, expires}});
        else
            printLine(u"%1  uses left: %2  expires: %3"_s.arg(id, QString::number(invite.usesLeft), expires));
    }
    return {};
}

Result<> revokeInvite(Invocation& call) {
    const auto id = parseCount(call.operand);
    const auto link = protocol::InviteLink::parse(call.operand);
    if (!id && !link)
        return misuse(
            u"That is neither an invite's id nor a whole link. \"sotto-server invites\" lists the ids."_s);
    bool revoked = false;
    auto written = call.write([&](Store& store) {
        const auto linked = link ? store.invites().find(call.crypto.sha256({link->token})) : std::nullopt;
        revoked = store.invites().revoke(linked ? linked->id : id.value_or(0));
    });
    if (written && !revoked)
        return refusal(u"There is no such invite. \"sotto-server invites\" lists them."_s);
    return written;
}

} // namespace sotto::server
