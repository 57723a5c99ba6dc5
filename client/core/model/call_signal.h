#pragma once

#include "common/base/clock.h"
#include "common/protocol/ids.h"

#include <QJsonObject>

namespace sotto::core {

struct CallSignal {
    QString conversation;
    protocol::DeviceAddress from;
    QString name;
    QJsonObject fields;
    /// Of the row that a ring added, or zero.
    qint64 row = 0;
    /// By the sender's clock.
    WallTime time{};
};

} // namespace sotto::core
