#pragma once

#include "client/e2ee/message_bodies.h"
#include "common/base/clock.h"
#include "common/base/result.h"

#include <QMap>

struct zip;

namespace sotto::core {

/// A workspace's export: a ZIP file with users.json, channels.json, and for each channel a folder with a file
/// for each day.
class SlackExport {
public:
    /// How many of what were left out, by a word for the cause.
    using LeftOut = QMap<QString, int>;

    struct Channel {
        QString id;
        QString name;
        QString topic;
        bool isArchived = false;
        /// The oldest first.
        std::vector<std::uint64_t> days;
    };

    struct Message {
        /// Identifies it within its channel.
        QString stamp;
        /// That of the message which it stands under, if any.
        QString thread;
        bool alsoInChat = false;
        WallTime time{};
        e2ee::TextBody body;
    };

    /// Fails with FileUnreadable or NotASlackExport.
    static Result<SlackExport> open(const QString& path);

    const std::vector<Channel>& channels() const { return m_channels; }
    /// What is in no public channel.
    const LeftOut& leftOut() const { return m_leftOut; }
    /// In their order.
    std::vector<Message> readDay(std::uint64_t day, LeftOut& leftOut);

private:
    std::optional<QJsonArray> readArray(std::uint64_t index);
    void readUsers(const QJsonArray& users);
    QString authorOf(const QJsonObject& message) const;
    QString plainText(const QString& text);
    QString emojiOf(const QString& name);
    Message messageOf(const QJsonObject& fields, LeftOut& leftOut);

    std::shared_ptr<zip> m_archive;
    std::vector<Channel> m_channels;
    LeftOut m_leftOut;
    /// Of users and channels, by their ids.
    QHash<QString, QString> m_names;
    QHash<QString, QString> m_emoji;
};

} // namespace sotto::core
