#pragma once

#include "tests/simulation/world/computer.h"

namespace sotto::simulation {

/// A text that a user wrote.
struct Written {
    const Computer* author = nullptr;
    /// As its author calls it.
    QString conversation;
    QString id;
    qint64 row = 0;
    QString text;
    /// The users whom its author's device showed in that conversation, its own included.
    QStringList readers;
    /// The id of the last text that its author's device showed there.
    QString follows;
    /// The highest id among the devices that its author's device listed as the user's own.
    quint32 lastOwnDevice = 0;
    /// Times here count the ledger's events.
    int writtenAt = 0;
    /// When its device first reported it as sent, or 0.
    int sentAt = 0;
    /// Its device was killed before the call returned.
    bool inDoubt = false;
    /// Its device was put back to before it was written.
    bool erased = false;

    /// An edit, or with an empty text a deletion.
    std::optional<QString> amendment;
    int amendedAt = 0;
    quint32 lastOwnDeviceAtAmendment = 0;
    /// Its device was killed in that call, or put back to before it.
    bool amendmentInDoubt = false;
};

/// What the users did and what befell their data, and from that, what each device owes them. It knows
/// nothing of the protocol.
class Ledger {
public:
    enum class Duty : std::uint8_t { MustShow, MayShow, MustNotShow };

    std::deque<Written> texts;
    /// The devices that announced one entry twice, without having been put back in between.
    QStringList stutterers;

    void noteText(Written written);
    void noteSent(const Computer& author, qint64 row);
    /// The device has announced this entry as new.
    void noteShown(const Computer& device, const QString& id);
    void noteAmendment(Written& written, const QString& text);

    /// `group` is empty for a new one.
    void noteGroupChange(const Computer& actor, const QString& group) {
        m_groups[group].changers.insert(&actor);
    }
    void noteAddition(const Computer& actor, const QString& group, const QString& user) {
        m_groups[group].adders.insert(user, actor.user());
    }
    /// A demotion has no `leaver`.
    void noteRevocation(const Computer& actor, const QString& group, const QString& leaver);
    void noteLinking(const Computer& linked, const Computer& primary);
    void noteStart(const Computer& device);

    void noteCopy(const Party& party) { m_copiedAt[&party] = ++m_clock; }
    void notePutBack(const Party& party);
    /// The server lost, damaged or held back an envelope.
    void noteMishandledEnvelope();

    /// Whether something is missing that nobody can notice until they write again.
    bool hasSilentLosses() const;

    /// docs/simulation.md lists the exceptions that this makes.
    Duty dutyOf(const Computer& device, const Written& written) const;
    /// Whether the group's members may all have refused a change by which that device takes its user to be
    /// in.
    bool mayBeStranded(const Computer& device, const QString& group) const;
    /// Whether a listed device without prekeys may hold the text back, with no receipt to settle it.
    bool mayStaySending(const Written& written) const;
    /// Whether `device` must show the amendment in the place of the text.
    bool owesAmendment(const Computer& device, const Written& written) const;

private:
    struct GroupPast {
        /// For each user, the admins who added them, and those who removed them.
        QMultiHash<QString, QString> adders;
        QMultiHash<QString, QString> removers;
        QSet<QString> leavers;
        QSet<const Computer*> changers;
        QSet<const Computer*> revokers;
        int firstRevocation = 0;

        bool mayHaveUnseated(const QString& user) const {
            return leavers.contains(user) || (firstRevocation != 0 && adders.contains(user));
        }
        bool mayHaveForkedOnLeaving(const QString& user) const {
            return leavers.contains(user) && std::ranges::count(changers, user, &Computer::user) > 1;
        }
    };

    struct Linking {
        /// The texts that the primary showed when it began.
        QSet<QString> inherited;
        int finishedAt = 0;
        bool serverWentBack = false;
    };

    bool mayMissWhileLinking(const Computer& device, const Written& written) const;

    int m_clock = 0;
    int m_losses = 0;
    int m_silentLosses = 0;
    QHash<const Party*, int> m_copiedAt;
    QHash<const Computer*, Linking> m_linkings;
    /// When each device announced each entry.
    QHash<const Party*, QHash<QString, int>> m_shown;
    QHash<QString, GroupPast> m_groups;
};

} // namespace sotto::simulation
