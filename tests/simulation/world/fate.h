#pragma once

#include "tests/simulation/world/ledger.h"
#include "tests/simulation/world/sight.h"

namespace sotto::simulation {

/// What became of one text or file on all devices, and whether that will do. docs/developers/simulation.md
/// lists the exceptions that this makes.
class Fate {
public:
    Fate(const Ledger& ledger, const std::vector<Sight>& sights, const std::deque<Computer>& computers,
         const Written& written);

    /// What is wrong with it on that device, or nothing.
    QString faultOn(const Sight& sight) const;
    /// Whether the user may have been told that it cannot come.
    bool mayBeGapFor(const QString& user) const;

private:
    QString faultOfAbsence(const Sight& sight) const;
    bool isBeyondRepeating() const;
    bool wentWithLostPrimary(const Sight& sight) const;
    /// No device of that reader shows it.
    QString faultOfLoss(const Sight& sight) const;
    QString faultOfPresence(const Sight& sight, const core::Entry& entry) const;
    QString faultOfMarks(const core::Entry& entry) const;
    bool owesAmendment(const QString& user) const;

    /// Some device of the user's shows it now, with `text` if that is given.
    bool showsFor(const QString& user, const std::optional<QString>& text = {}) const;
    /// Some device of the user's did, be it gone or not.
    bool hasShownFor(const QString& user) const;
    bool writerIsToldOf(const QString& user) const;
    bool mayBeOut(const QString& user) const { return m_ledger.mayHaveBeenOut(user, m_written.conversation); }
    /// As on a restored device, whose backup was made before it had left.
    bool showsOnlyAsFailed() const;
    QString conversationFor(const QString& user) const;

    const Ledger& m_ledger;
    const std::vector<Sight>& m_sights;
    const std::deque<Computer>& m_computers;
    const Written& m_written;
    const QString m_writer;
};

} // namespace sotto::simulation
