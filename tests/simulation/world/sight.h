#pragma once

#include "tests/simulation/world/computer.h"

#include <QMap>

namespace sotto::simulation {

/// All that one device shows.
struct Sight {
    explicit Sight(const Computer& computer);

    const Computer* device;
    /// Its conversations one after another, each in display order.
    QList<core::Entry> entries;
    /// By name or id, without the groups that the user is out of.
    QMap<QString, core::Chat> chats;

    /// -1 if there is no such entry. A gap row does not count.
    qsizetype placeOf(const QString& id) const;
    const core::Entry* find(const QString& id) const;
    bool hasGapFor(const QString& id) const;
    bool hasGapBy(const QString& author, const QString& conversation) const;
};

} // namespace sotto::simulation
