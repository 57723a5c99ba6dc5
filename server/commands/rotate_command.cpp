#include "common/protocol/invite_link.h"
#include "server/commands/commands.h"
#include "server/setup/control_socket.h"

namespace sotto::server {

Result<> rotateAuthority(Invocation& call) {
    const auto next = crypto::CertificateAuthority::create();
    protocol::InviteLink link{.authority = call.crypto.sha256({next.certificate()}),
                              .kind = protocol::InviteLink::Kind::Server};
    Result<> replaced;
    auto written = call.write([&](Store& store) {
        store.lockRegistry();
        store.scrubAfterCommit();
        replaced = store.settings().replaceAuthority(call.crypto, next);
        link.server = store.settings().publicAddress().value_or(
            protocol::ServerAddress{u"localhost"_s, protocol::DefaultPort});
    });
    if (!written)
        return written;
    if (!replaced)
        return replaced.is(ErrorCode::TooLarge)
                   ? refusal(u"The CA has been replaced 64 times, which is the most."_s)
                   : call.folder.worded(replaced.error());
    if (const auto told = askServer(call.folder, {{u"command"_s, u"follow_ca"_s}}); !told)
        printError(u"The server has not answered. It takes the new CA when it starts again."_s);
    printError(
        u"The CA has been replaced, and members follow by themselves. Make a new backup, since the old ones hold the old CA. If that was stolen, have the team's owner enter this link as the server's address:"_s);
    printLine(link.toString());
    return {};
}

} // namespace sotto::server
