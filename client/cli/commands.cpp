#include "client/cli/commands.h"

#include <array>

namespace sotto::cli {
namespace {

/// A link or a safety number that was pasted without quotes comes as several arguments.
constexpr int Pieces = 100;

constexpr std::array Commands{
    Command{"join"_L1, "LINK --name NAME"_L1, "Make keys and register with an invite."_L1, 1, Pieces,
            runJoin},
    Command{"users"_L1, "[QUERY]"_L1, "List the server's users, and who is online."_L1, 0, 1, runUsers},
    Command{"info"_L1, "NAME"_L1, "Show how you stand to someone, and your safety number."_L1, 1, 1, runInfo},
    Command{"request"_L1, "NAME [TEXT]"_L1, "Ask someone to chat."_L1, 1, 2, runRequest},
    Command{"accept"_L1, "NAME"_L1, "Accept their request."_L1, 1, 1, runAccept},
    Command{"decline"_L1, "NAME"_L1, "Decline their request."_L1, 1, 1, runDecline},
    Command{"block"_L1, "NAME"_L1, "Drop all that they send, without telling them."_L1, 1, 1, runBlock},
    Command{"unblock"_L1, "NAME"_L1, "Lift a block."_L1, 1, 1, runUnblock},
    Command{"verify"_L1, "NAME NUMBER"_L1, "Check the safety number that they see."_L1, 2, Pieces, runVerify},
    Command{"trust"_L1, "NAME"_L1, "Accept their changed key."_L1, 1, 1, runTrust},
    Command{"send"_L1, "TO [TEXT | --lines]"_L1, "Send TEXT, all of standard input, or each of its lines."_L1,
            1, 2, runSend},
    Command{"receive"_L1, "[--follow]"_L1, "Print what has come in and was not printed yet."_L1, 0, 0,
            runReceive},
    Command{"history"_L1, "TO [--limit N]"_L1, "Print a conversation, or its last N rows. Works offline."_L1,
            1, 1, runHistory},
    Command{"server"_L1, "HOST:PORT"_L1, "The same server has a new address."_L1, 1, 1, runServer},
};

} // namespace

std::span<const Command> commands() {
    return Commands;
}

} // namespace sotto::cli
