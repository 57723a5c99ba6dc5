#include "client/voice/video/ladder.h"

#include <bit>
#include <cmath>

namespace sotto::voice {
namespace {

using protocol::GradeSet;

constexpr double FullCameraPixels = 1280 * 720;
/// A camera has its full size from the first of these bit rates on, 360 lines from the second, and else 180.
constexpr int FullSizeRate = 650'000;
constexpr int HalfSizeRate = 200'000;
/// More than this for a pixel and a second shows in no camera's picture.
constexpr int MostBitsPerPixel = 3;
constexpr int LowestBitRate = 50'000;
/// A grade is encoded apart only if it gets this much more than the one below.
constexpr double WorthwhileGain = 1.5;

/// A request that is younger than this was answered by the last key frame.
constexpr auto ShortestKeyInterval = 500ms;
constexpr protocol::ByKind<MediaTime> MostDebt{400ms, 50ms};
/// A screen that changes gets the second, or the first while its frames take longer than CostlyFrame to send.
/// The others refine it once it stands still.
constexpr std::array ScreenQuantizers{58U, 34U, 18U, 5U};
constexpr auto CostlyFrame = 150ms;
constexpr auto RefinementPause = 150ms;

QSize withPixels(QSize size, double most) {
    const double pixels = static_cast<double>(size.width()) * size.height();
    const double factor =
        std::min(std::sqrt(most / pixels), 1.0 * LongestVideoSide / std::max(size.width(), size.height()));
    const auto shrunk = [factor](int side) {
        return std::max(static_cast<int>(side * factor + 0.01) / 2 * 2, 2);
    };
    return factor >= 1 ? size : QSize(shrunk(size.width()), shrunk(size.height()));
}

QSize cameraSizeAt(QSize fullSize, int bitRate) {
    return bitRate >= FullSizeRate
               ? fullSize
               : withPixels(fullSize, FullCameraPixels / (bitRate >= HalfSizeRate ? 4 : 16));
}

} // namespace

QSize fullSizeOf(VideoKind kind, QSize source) {
    return withPixels(source, kind == VideoKind::Camera ? FullCameraPixels : 0.99 * MostVideoPixels);
}

std::vector<Rung> rungsFor(VideoKind kind, QSize fullSize, const FilmOrder& order) {
    const bool isCamera = kind == VideoKind::Camera;
    const int useful = std::max(fullSize.width() * fullSize.height() * MostBitsPerPixel, 500'000);
    std::vector<Rung> rungs;
    int left = std::max(order.bitRate, LowestBitRate);
    for (int grade = 0; grade < protocol::VideoGrades; ++grade) {
        const GradeSet bit = protocol::gradeBit(grade);
        if ((order.demand.wanted & bit) == 0)
            continue;
        const int bitRate = std::min({protocol::gradeBitRate(kind, grade), left, useful});
        if (!rungs.empty() && bitRate < WorthwhileGain * rungs.back().bitRate) {
            rungs.back().grades |= bit;
            continue;
        }
        rungs.push_back({bit, bitRate, isCamera ? cameraSizeAt(fullSize, bitRate) : fullSize});
        left -= bitRate;
    }
    return rungs;
}

void Ladder::setShot(const Shot& shot) {
    if (m_kind == VideoKind::Screen && shot.picture == m_shot.picture)
        return;
    m_shot = shot;
    ++m_shots;
}

void Ladder::follow(const std::vector<Rung>& rungs, GradeSet keys, MediaTime now) {
    GradeSet served = 0;
    for (const auto& [grade, coder] : m_coders)
        served |= coder.grades;
    std::map<int, Coder> before = std::exchange(m_coders, {});
    for (const Rung& rung : rungs) {
        const int lowest = std::countr_zero(rung.grades);
        Coder& coder = m_coders[lowest] = std::move(before[lowest]);
        const bool isNew = !coder.encoder || coder.encoder->size() != rung.size;
        if (isNew)
            coder.encoder = std::make_unique<Vp8Encoder>(m_kind, rung.size, rung.bitRate);
        const bool takesOver = (rung.grades & ~coder.grades & served) != 0;
        const bool isAsked = (rung.grades & keys) != 0 && now - coder.lastKey > ShortestKeyInterval;
        coder.owesKey = coder.owesKey || isNew || takesOver || isAsked;
        coder.grades = rung.grades;
    }
}

bool Ladder::isDue(const Coder& coder, MediaTime now) const {
    if (coder.paidUntil > now + MostDebt[m_kind])
        return false;
    const bool isCoarse = m_kind == VideoKind::Screen && coder.passes < ScreenQuantizers.size();
    return coder.owesKey || coder.shot != m_shots || (isCoarse && now - coder.lastFrame > RefinementPause);
}

void Ladder::encode(const FilmOrder& order, MediaTime now, const std::function<void(Take)>& deliver) {
    if (m_shot.picture.isNull())
        return;
    const QSize fullSize = fullSizeOf(m_kind, m_shot.picture.size());
    const std::vector<Rung> rungs = rungsFor(m_kind, fullSize, order);
    follow(rungs, order.demand.keys, now);
    for (const Rung& rung : rungs) {
        Coder& coder = m_coders.at(std::countr_zero(rung.grades));
        if (order.isBacklogged || !isDue(coder, now))
            continue;
        const bool isFresh = std::exchange(coder.shot, m_shots) != m_shots;
        coder.passes = isFresh || coder.owesKey ? 1 : coder.passes + 1;
        coder.passes +=
            coder.passes == 1 && !(coder.wasCostly && now - coder.paidUntil < CostlyFrame) ? 1 : 0;
        if (m_kind == VideoKind::Screen)
            coder.encoder->setQuantizer(ScreenQuantizers.at(coder.passes - 1));
        else
            coder.encoder->setBitRate(rung.bitRate);
        // A picture that has stood for a while is still true now.
        const MediaTime time = now - m_shot.time < RefinementPause ? m_shot.time : now;
        auto frame = coder.encoder->encode(m_shot.picture.scaled(rung.size), time, coder.owesKey);
        if (!frame)
            continue;
        if (frame->isKey)
            coder.lastKey = now;
        coder.owesKey = false;
        coder.lastFrame = now;
        const MediaTime cost = MediaTime(8s) * frame->vp8.size() / rung.bitRate;
        coder.paidUntil = std::max(coder.paidUntil, now - MostDebt[m_kind]) + cost;
        coder.wasCostly = isFresh && cost > CostlyFrame;
        frame->fullSize = fullSize;
        deliver({*std::move(frame), rung.grades, time});
    }
}

} // namespace sotto::voice
