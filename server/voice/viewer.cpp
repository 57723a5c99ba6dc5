#include "server/voice/viewer.h"

#include <set>

namespace sotto::server {
namespace {

using protocol::MediaTime;
using protocol::VideoKind;
using protocol::VideoPiece;

/// Shares of a grade's rate. Headers come on top, and a step up needs room to spare, or it would not last.
constexpr double ShareWithoutExtras = protocol::PercentWithoutExtras / 100.0;
constexpr double ShareToStay = 1.08;
constexpr double ShareToRise = 1.25;
constexpr double ShareToAimFor = 1.3;

/// With this much waiting, extra frames are left out. With far more, the track starts again at a key frame.
constexpr auto TightBacklog = 150ms;
constexpr protocol::ByKind<MediaTime> HopelessBacklog{1s, 10s};
/// A viewer goes on asking for a key frame until it has the whole of it.
constexpr auto KeyTravelTime = 1s;
/// Discarding reads all that waits, so a sender cannot ask for it with every piece.
constexpr auto DiscardInterval = 100ms;
/// A sender may exceed twice its grade's rate by the largest frame. It cannot crowd the others out for long.
constexpr qsizetype LargestFrame = VideoPiece::MaxCount * VideoPiece::MaxSize;

struct ViewStep {
    int grade = 0;
    bool hasExtras = true;
};

/// A camera has each grade first at half of its frame rate.
int stepsPerGrade(VideoKind kind) {
    return kind == VideoKind::Camera ? 2 : 1;
}

ViewStep topStep(VideoKind kind, int steps) {
    return {(steps - 1) / stepsPerGrade(kind), steps % stepsPerGrade(kind) == 0};
}

double costOf(VideoKind kind, int steps) {
    if (steps == 0)
        return 0;
    const ViewStep step = topStep(kind, steps);
    return protocol::gradeBitRate(kind, step.grade) * (step.hasExtras ? 1 : ShareWithoutExtras);
}

int stepsWanted(const protocol::VideoView& view) {
    return (view.grade + 1) * stepsPerGrade(view.track.kind);
}

} // namespace

void Viewer::lookAt(const protocol::VideoViews& views, MediaTime now) {
    std::vector<Watch> before = std::exchange(m_watches, {});
    for (const protocol::VideoView& view : views) {
        const auto known =
            std::ranges::find(before, view.track, [](const Watch& each) { return each.view.track; });
        Watch& watch = m_watches.emplace_back(known == before.end() ? Watch() : *known);
        watch.view = view;
        watch.view.needsKey =
            view.needsKey && (!watch.lastKeyPiece || now - *watch.lastKeyPiece > KeyTravelTime);
        if (known != before.end())
            before.erase(known);
    }
    m_hasLookedAway = m_hasLookedAway || !before.empty();
    shareOut();
}

/// In rounds, each of which raises every track by a step, as far as the link goes.
void Viewer::shareOut() {
    std::vector<int> steps(m_watches.size());
    double left = outlet.bandwidth().bitRate();
    for (int round = 1; round <= protocol::VideoGrades * stepsPerGrade(VideoKind::Camera); ++round) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            const Watch& watch = m_watches[index];
            const auto price = [&watch](int count) {
                return costOf(watch.view.track.kind, count) *
                       (count > watch.steps ? ShareToRise : ShareToStay);
            };
            if (steps[index] != round - 1 || round > stepsWanted(watch.view))
                continue;
            // The first gets its first step on any link.
            if (const double more = price(round) - price(round - 1);
                more <= left || (index == 0 && round == 1)) {
                left -= more;
                steps[index] = round;
            }
        }
    }
    double wanted = 0;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        Watch& watch = m_watches[index];
        watch.steps = steps[index];
        if (watch.steps == 0)
            watch.grade.reset();
        wanted += costOf(watch.view.track.kind, stepsWanted(watch.view));
    }
    // Tracks that nobody sends earn no padding.
    if (std::ranges::none_of(m_watches, [](const Watch& watch) { return watch.lastKeyPiece.has_value(); }))
        wanted = 0;
    outlet.aimFor(static_cast<int>(std::min<double>(wanted * ShareToAimFor, net::Bandwidth::Highest)));
}

void Viewer::allot(Demands& demands) {
    if (std::exchange(m_hasLookedAway, false)) {
        std::set<protocol::VideoTrack> tracks;
        for (const Watch& watch : m_watches)
            tracks.insert(watch.view.track);
        outlet.discard([&tracks](const VideoPiece& piece) { return !tracks.contains(piece.track); });
    }
    shareOut();
    for (const Watch& watch : m_watches) {
        if (watch.steps == 0)
            continue;
        const auto [source, kind] = watch.view.track;
        const int grade = topStep(kind, watch.steps).grade;
        protocol::GradeDemand& demand = demands[source][kind];
        demand.wanted |= protocol::gradeBit(grade);
        demand.wanted |= protocol::gradeBit(watch.grade.value_or(grade));
        // A key frame of another grade replaces what waits. One of the same would start the wait again.
        const bool hasRoom = outlet.backlog(kind) < TightBacklog;
        if (watch.grade ? *watch.grade != grade || (watch.view.needsKey && hasRoom) : hasRoom)
            demand.keys |= protocol::gradeBit(grade);
    }
}

void Viewer::offer(const VideoPiece& piece, MediaTime now) {
    const auto watch =
        std::ranges::find(m_watches, piece.track, [](const Watch& each) { return each.view.track; });
    if (watch == m_watches.end() || watch->steps == 0)
        return;
    const VideoKind kind = piece.track.kind;
    const ViewStep step = topStep(kind, watch->steps);
    if (piece.serves(step.grade) && (piece.isKey || (watch->grade && piece.serves(*watch->grade))))
        watch->grade = step.grade;
    if (!watch->grade || !piece.serves(*watch->grade))
        return;

    const auto timeFor = [&](qsizetype bytes) {
        return MediaTime(4s) * bytes / protocol::gradeBitRate(kind, watch->grade.value_or(0));
    };
    if (watch->paidUntil > now + timeFor(LargestFrame)) {
        watch->grade.reset();
        return;
    }
    if (piece.isKey) {
        watch->view.needsKey = false;
        watch->lastKeyPiece = now;
        if (std::exchange(watch->keyFrame, piece.frame) != piece.frame && mayDiscard(*watch, now)) {
            outlet.discard([&piece](const VideoPiece& other) {
                return other.track == piece.track && other.frame < piece.frame;
            });
        }
    } else if (piece.isExtra) {
        const bool fits = *watch->grade < step.grade || (*watch->grade == step.grade && step.hasExtras);
        if (!fits || outlet.backlog(kind) > TightBacklog)
            return;
    } else if (outlet.backlog(kind) > HopelessBacklog[kind]) {
        interrupt(*watch, now);
        return;
    }
    watch->paidUntil = std::max(watch->paidUntil, now) + timeFor(piece.bytes.size());
    outlet.queue(piece);
}

void Viewer::interrupt(Watch& watch, MediaTime now) {
    watch.grade.reset();
    if (mayDiscard(watch, now))
        outlet.discard(
            [&watch](const VideoPiece& piece) { return piece.track == watch.view.track && !piece.isKey; });
}

bool Viewer::mayDiscard(Watch& watch, MediaTime now) {
    if (now < watch.nextDiscard)
        return false;
    watch.nextDiscard = now + DiscardInterval;
    return true;
}

} // namespace sotto::server
