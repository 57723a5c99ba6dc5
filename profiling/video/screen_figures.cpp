#include "client/voice/video/film.h"
#include "profiling/video/video_parts.h"
#include "profiling/voice/live_end.h"

namespace sotto::bench {
namespace {

constexpr QSize PageSize(1920, 1080);
constexpr auto ScrollingTime = 4s;
constexpr auto RestingTime = 2s;
constexpr int ScrollStep = 12;

/// A page that is scrolled for as long as `isScrolling` holds.
class ScrolledPage final : public voice::PictureSource {
public:
    ScrolledPage(const std::atomic<bool>& isScrolling, std::atomic<int>& scroll)
        : m_isScrolling(isScrolling), m_scroll(scroll) {}

    Result<std::optional<voice::Shot>> next() override {
        std::this_thread::sleep_for(50ms);
        if (!m_isScrolling)
            return std::optional<voice::Shot>();
        return std::optional(voice::Shot{printedPage(PageSize, m_scroll += ScrollStep), voice::mediaNow()});
    }

private:
    const std::atomic<bool>& m_isScrolling;
    std::atomic<int>& m_scroll;
};

} // namespace

void measureSharedScreen(const VideoRun& run) {
    run.report.heading(u"A shared page of small print, of 1080 lines"_s);
    std::atomic<bool> isScrolling = true;
    std::atomic<int> scroll = 0;
    std::atomic<int> shown = 0;
    voice::Picture last;
    {
        const auto call = run.crypto.randomId<protocol::CallId>();
        const auto sendersDesk = std::make_shared<voice::VideoDesk>();
        const auto viewersDesk = std::make_shared<voice::VideoDesk>([&](const voice::Showing& showing) {
            last = showing.picture;
            ++shown;
        });
        const NarrowLink link(run.server.port(), {});
        LiveEnd viewer(run.crypto, run.server.connect(0), call, std::make_shared<TapeDevice>(Sound()),
                       {.desk = viewersDesk});
        const LiveEnd sender(run.crypto, run.server.connect(1), call, std::make_shared<TapeDevice>(Sound()),
                             {.desk = sendersDesk, .port = link.port()});
        viewer.listenTo(sender.key);
        viewersDesk->lookAt({{{sender.key->source, voice::VideoKind::Screen}, protocol::VideoGrades - 1}});
        const voice::Film film(sendersDesk, voice::VideoKind::Screen,
                               [&] {
                                   return Result<std::unique_ptr<voice::PictureSource>>(
                                       std::make_unique<ScrolledPage>(isScrolling, scroll));
                               },
                               {});
        std::this_thread::sleep_for(ScrollingTime);
        shown = 0;
        std::this_thread::sleep_for(ScrollingTime);
        isScrolling = false;
        run.report.figure(u"video.scrolling_frames_per_s"_s, 1.0 * shown / ScrollingTime.count(), u"/s"_s);
        std::this_thread::sleep_for(RestingTime);
        const qint64 before = link.videoBytesSent();
        std::this_thread::sleep_for(RestingTime);
        run.report.figure(u"video.still_screen_kbit_per_s"_s,
                          8e-3 * static_cast<double>(link.videoBytesSent() - before) / RestingTime.count(),
                          u"kbit/s"_s, u"two seconds after the scrolling"_s);
    }
    ensure(last.size() == PageSize, "The screen did not arrive in its own size.");
    run.report.figure(u"video.still_screen_psnr_db"_s,
                      psnrOf(squaredError(last, printedPage(PageSize, scroll))), u"dB"_s);
}

} // namespace sotto::bench
