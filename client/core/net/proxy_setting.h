#pragma once

#include "common/base/result.h"

#include <QObject>

#include <memory>

namespace sotto::core {

/// The proxy that a profile uses: "system", "none" or a URL. It is needed before there is a profile, so it
/// lies unencrypted in the profile's folder. Any thread may read it.
class ProxySetting : public QObject {
    Q_OBJECT

public:
    explicit ProxySetting(const QString& folder) : m_path(folder + "/proxy"_L1) {}

    /// Empty if its file cannot be read, and then nothing connects.
    QString choice() const;
    /// The same, without a password.
    QString shownChoice() const;
    /// Fails with BadProxy or Storage.
    Result<> choose(const QString& choice);

Q_SIGNALS:
    /// The connections that were made before end.
    void changed();

private:
    const QString m_path;
};

class Network;
/// As tlsNetwork(), through the proxy that the user has chosen. `setting` outlives it.
std::unique_ptr<Network> tlsNetworkWith(const ProxySetting& setting);

} // namespace sotto::core
