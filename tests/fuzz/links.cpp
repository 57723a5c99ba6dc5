#include "common/protocol/invite_link.h"
#include "common/protocol/user_name.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using namespace protocol;

void readPastedText(ByteView input) {
    const QString text = QString::fromUtf8(input);
    for (const auto kind : {InviteLink::Kind::Account, InviteLink::Kind::Device}) {
        if (const auto link = InviteLink::parse(text, kind)) {
            const auto again = InviteLink::parse(link->toString(), link->kind);
            expect(again && *again == *link, "a link that was read is written so that it reads the same");
        }
    }
    if (const auto address = ServerAddress::parse(text)) {
        const auto again = ServerAddress::parse(address->toString());
        expect(again && *again == *address, "an address that was read is written so that it reads the same");
    }
    if (const auto name = normalizeUserName(text))
        expect(isUserName(*name), "a name that was accepted may go over the wire");
}

} // namespace

Target linksTarget() {
    const InviteLink invite{{u"chat.example.org"_s}};
    const InviteLink device{{u"::1"_s, 443}, {}, {}, InviteLink::Kind::Device};
    return {{invite.toString().toUtf8(), device.toString().toUtf8(),
             u"Join: <%1>."_s.arg(invite.toString().insert(50, u"\r\n> ")).toUtf8(), "[::1]:7468"_ba,
             "bücher.example:80"_ba, " Ana.B "_ba},
            readPastedText};
}

} // namespace sotto::fuzz
