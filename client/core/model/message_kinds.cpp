#include "client/core/model/message_kinds.h"

namespace sotto::core {

MessageKind kindOf(const e2ee::MessageBody& body) {
    return std::visit([]<typename Body>(const Body&) { return kindOf<Body>(); }, body);
}

bool has(const e2ee::MessageBody& body, Trait trait) {
    return (kindOf(body).traits & trait) != 0;
}

bool has(EntryKind entry, Trait trait) {
    return std::ranges::any_of(MessageKinds, [&](const MessageKind& kind) {
        return kind.entry == entry && (kind.traits & trait) != 0;
    });
}

} // namespace sotto::core
