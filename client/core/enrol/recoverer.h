#pragma once

#include "client/core/enrol/archive.h"
#include "client/core/enrol/profile_maker.h"
#include "client/core/enrol/recovery_opening.h"

#include <QFile>

#include <deque>

namespace sotto::core {

/// Brings an account back by its recovery link, with the newest backup on the server that opens. This device
/// replaces the old primary.
class Recoverer : public ProfileMaker {
public:
    using Tx = store::Transaction<store::SettingStore>;

    using ProfileMaker::ProfileMaker;
    ~Recoverer() override {
        if (m_history.exists())
            m_history.remove();
    }

    void start(const QString& link, const RecoveryChoice& choice, SecretBytes passphrase,
               std::chrono::milliseconds timeout, Callback<QString> done);

private:
    struct Listed {
        qint64 number = 0;
        WallTime time{};
    };
    struct Fetch;

    void takeAccount(const QJsonObject& reply);
    void tryNextBackup();
    void fetchIndex(const SecretBytes& root);
    void fetchRecords(const SecretBytes& index);
    /// Fetches parts in order. If one does not open, the next backup is tried.
    void fetch(const std::shared_ptr<Fetch>& parts);
    Result<> importHistory(std::optional<WallTime> madeAt);
    void takeOver(std::optional<WallTime> madeAt);
    Result<std::optional<QByteArray>> storeKeys();

    std::optional<e2ee::RecoverySecret> m_secret;
    RecoveryChoice m_choice;
    OpenedRecovery m_opened;
    /// The team that has given the name to another key.
    std::optional<crypto::Digest> m_replacedIn;
    /// The newest first.
    std::deque<Listed> m_backups;
    Listed m_trying;
    QFile m_history;
    ArchiveKey m_historyKey;
};

} // namespace sotto::core
