#pragma once

// Pictures for the video benchmark and the tests of calls.

#include "client/voice/video/picture.h"

namespace sotto::bench {

using Footage = std::vector<voice::Picture>;

/// A landscape with detail at every scale, which pans and zooms behind a figure that moves the other way,
/// with a sensor's noise. It is the same for the same seed.
Footage landscape(QSize size, int frames, unsigned seed = 1);
/// Lines of small, hard marks on white, like print, moved up by `scroll` pixels.
voice::Picture printedPage(QSize size, int scroll = 0);

/// The footage runs forwards and backwards. The number is written along the picture's top edge.
voice::Picture stampedFrame(const Footage& footage, int number);
/// It survives coding and scaling.
int stampOf(const voice::Picture& picture);
/// The mean of the squared differences of two lumas of one size, and the PSNR in dB that such a mean gives.
double squaredError(const voice::Picture& one, const voice::Picture& other);
double psnrOf(double squaredError);

/// Plays stampedFrame() at 30 frames a second: number n is taken at timeOf(n), or is skipped.
class FootageCamera final : public voice::PictureSource {
public:
    FootageCamera(std::shared_ptr<const Footage> footage, voice::MediaTime start)
        : m_footage(std::move(footage)), m_start(start) {}

    static voice::SourceFactory factory(std::shared_ptr<const Footage> footage,
                                        voice::MediaTime start = voice::mediaNow());
    static voice::MediaTime timeOf(int number) { return voice::MediaTime(1s) * number / 30; }

    Result<std::optional<voice::Shot>> next() override;

private:
    std::shared_ptr<const Footage> m_footage;
    voice::MediaTime m_start;
    int m_next = 0;
};

} // namespace sotto::bench
