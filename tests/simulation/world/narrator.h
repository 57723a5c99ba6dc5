#pragma once

#include "client/e2ee/message.h"
#include "tests/simulation/world/world.h"

namespace sotto::simulation {

/// Tells each request, each reply and each message that a device opens, in one line, for as long as it
/// exists.
class Narrator {
public:
    explicit Narrator(World& world);
    Narrator(const Narrator&) = delete;
    Narrator& operator=(const Narrator&) = delete;
    ~Narrator();

private:
    void tell(const Cable& cable, ByteView bytes);
    void tell(ByteView associated, ByteView plaintext);
    QString describe(ByteView json);
    QString describe(const e2ee::GroupChangesBody::Item& item);
    QString nameOf(const protocol::AccountId& account);
    QString nameOf(const protocol::DeviceAddress& device);

    World& m_world;
    QHash<protocol::AccountId, QString> m_names;
};

} // namespace sotto::simulation
