#include "client/rsa/pipeline.h"

#include "client/rsa/failures.h"

#include <QSemaphore>

#include <atomic>
#include <thread>

namespace sotto::rsa {
namespace {

/// A few tenths of a millisecond or more: enough to hide the hand-over, and little to wait for at the end.
constexpr qsizetype blocksInABatch(Direction direction) {
    return direction == Direction::Encrypt ? 16 : 1;
}

/// Lets the others work on for some 10 ms while the system has put one thread aside.
constexpr std::size_t BatchesForEachThread = 32;

struct Batch {
    Input::Piece input;
    std::uint64_t firstIndex = 0;
    qint64 endPosition = 0;
    std::optional<SecretBytes> output;
    QSemaphore done;
};

/// A ring of batches. The calling thread fills it and empties it in order, and between those works like
/// the others, so that N threads keep N cores busy and none has to be woken. A batch belongs to whoever drew
/// its number, and semaphores hand it over: there is no lock.
class Pipeline {
public:
    Pipeline(const Job& job, BlockCipher& cipher, const Labels& labels, qsizetype reserve)
        : m_job(job), m_cipher(cipher), m_labels(labels), m_reserve(reserve),
          m_wantedWorkers(job.threads - 1), m_ring(BatchesForEachThread * job.threads) {}
    Q_DISABLE_COPY_MOVE(Pipeline)

    ~Pipeline() {
        m_stopping = true;
        m_unclaimed.release(static_cast<int>(m_workers.size()));
    }

    Result<std::uint64_t> run(const BatchSink& sink) {
        for (; !m_inputEnded || m_emptied < m_filled; ++m_emptied) {
            if (const auto filled = fill(); !filled)
                return filled.error();
            Batch& oldest = batch(m_emptied);
            workUntilDone(oldest);
            if (!oldest.output)
                return failure::damaged(m_job.input.name());
            if (const auto written = sink(oldest.input.bytes, oldest.output->view()); !written)
                return written.error();
            m_job.progress(oldest.endPosition);
        }
        return m_nextIndex;
    }

private:
    Batch& batch(std::uint64_t number) { return m_ring[number % m_ring.size()]; }

    Result<> fill() {
        while (!m_inputEnded && m_filled - m_emptied < m_ring.size()) {
            auto piece = m_job.input.take(blocksInABatch(m_cipher.direction()) * m_cipher.step(), m_reserve);
            if (!piece)
                return piece.error();
            m_inputEnded = piece->last;
            Batch& next = batch(m_filled++);
            next.input = *std::move(piece);
            next.firstIndex = m_nextIndex;
            next.endPosition = m_job.input.position();
            m_nextIndex += blocksFor(next.input.bytes.size(), m_cipher.step());
            m_unclaimed.release();
            if (!m_inputEnded && m_workers.size() < m_wantedWorkers)
                startWorker();
        }
        return {};
    }

    void startWorker() {
        try {
            m_workers.emplace_back([this] {
                BlockCipher own = m_cipher.another();
                for (m_unclaimed.acquire(); !m_stopping; m_unclaimed.acquire())
                    workOnNext(own);
            });
        } catch (const std::system_error&) {
            // The system allows no more threads. Those that run do the work.
            m_wantedWorkers = m_workers.size();
        }
    }

    void workUntilDone(Batch& awaited) {
        while (awaited.done.available() == 0 && m_unclaimed.tryAcquire())
            workOnNext(m_cipher);
        awaited.done.acquire();
    }

    /// The caller has acquired one of m_unclaimed.
    void workOnNext(BlockCipher& cipher) {
        Batch& mine = batch(m_claimed++);
        mine.output = cipher.run({mine.input.bytes, mine.firstIndex, mine.input.last}, m_labels);
        mine.done.release();
    }

    const Job& m_job;
    BlockCipher& m_cipher;
    const Labels& m_labels;
    const qsizetype m_reserve;

    // The calling thread's alone.
    std::size_t m_wantedWorkers;
    std::uint64_t m_filled = 0;
    std::uint64_t m_emptied = 0;
    std::uint64_t m_nextIndex = 1;
    bool m_inputEnded = false;

    std::vector<Batch> m_ring;
    QSemaphore m_unclaimed;
    std::atomic<std::uint64_t> m_claimed = 0;
    std::atomic<bool> m_stopping = false;
    /// Last, so that they are joined before anything else goes.
    std::vector<std::jthread> m_workers;
};

} // namespace

Result<std::uint64_t> runPipeline(const Job& job, BlockCipher& cipher, const Labels& labels,
                                  qsizetype reserve, const BatchSink& sink) {
    return Pipeline(job, cipher, labels, reserve).run(sink);
}

} // namespace sotto::rsa
