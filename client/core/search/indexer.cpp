#include "client/core/search/indexer.h"

namespace sotto::core {
namespace {

constexpr auto FirstIndexWait = 1s;
/// So that a chat with a timer does not have a segment built anew for each message that goes.
constexpr auto IndexWait = 10s;
constexpr std::size_t SegmentsWorthShowing = 10;

} // namespace

Indexer::Indexer(const Context& context, Changes& changes) : m_context(context) {
    m_timer.setSingleShot(true);
    m_timer.start(FirstIndexWait);
    connect(&m_timer, &QTimer::timeout, this, &Indexer::work);
    connect(&changes, &Changes::chatChanged, this, [this] {
        if (!m_timer.isActive())
            m_timer.start(IndexWait);
    });
}

void Indexer::work() {
    const auto percent = advance();
    if (m_missingAtFirst >= SegmentsWorthShowing)
        Q_EMIT progressed(percent ? *percent : 100);
    if (percent && *percent < 100)
        m_timer.start(0);
}

Result<int> Indexer::advance() {
    if (m_missing.empty()) {
        const auto looked = m_context.profile.read([this](SegmentTx tx) -> Result<> {
            m_missing.clear();
            for (qint64 segment = 0, count = completeSegments(tx); segment < count; ++segment) {
                if (!tx.search().has(segment))
                    m_missing.push_back(segment);
            }
            return {};
        });
        m_missingAtFirst = m_missing.size();
        if (!looked || m_missing.empty())
            return looked ? Result<int>(100) : looked.error();
    }
    const auto built = m_context.profile.write([this, segment = m_missing.back()](SegmentTx tx) -> Result<> {
        FindableReader reader(m_context, m_folding);
        buildSegment(tx, reader, segment);
        return {};
    });
    if (!built) {
        m_missing.clear();
        return built.error();
    }
    m_missing.pop_back();
    return static_cast<int>(100 * (m_missingAtFirst - m_missing.size()) / m_missingAtFirst);
}

} // namespace sotto::core
