#include "profiling/footage/footage.h"

#include <QRect>
#include <QThread>

#include <cmath>
#include <random>

namespace sotto::bench {
namespace {

using voice::Picture;

constexpr int StampBits = 16;
constexpr int StampLinesDivisor = 30;
constexpr std::uint8_t Darkest = 16;
constexpr std::uint8_t Brightest = 235;

void fillLuma(Picture& picture, const QRect& area, std::uint8_t luma) {
    const QRect inside = area.intersected({{}, picture.size()});
    for (qsizetype y = inside.top(); y <= inside.bottom(); ++y)
        std::fill_n(picture.writablePlane(0) + y * picture.stride(0) + inside.left(), inside.width(), luma);
}

/// Noise at each scale from 3 pixels up, the coarser the stronger, as in nature.
Picture texture(QSize size, std::mt19937& random) {
    Picture result(size);
    std::vector<double> sums(result.bytes().size(), 126);
    for (int grain = 3; grain < size.height(); grain *= 2) {
        Picture coarse(size / grain + QSize(2, 2));
        std::ranges::generate(coarse.writable(), [&random] { return static_cast<std::uint8_t>(random()); });
        const Picture layer = coarse.scaled(size);
        for (std::size_t index = 0; index < sums.size(); ++index) {
            const double strength =
                (std::cmp_less(index, size.width() * size.height()) ? 0.04 : 0.012) * std::pow(grain, 0.45);
            sums[index] += (layer.plane(0)[index] - 128) * strength;
        }
    }
    std::ranges::transform(sums, result.writable().begin(), [](double sum) {
        return static_cast<std::uint8_t>(std::clamp<double>(sum, Darkest + 4, Brightest - 4));
    });
    return result;
}

/// `corner` is even.
Picture cropped(const Picture& whole, QPoint corner, QSize size) {
    Picture part(size);
    for (int plane = 0; plane < Picture::Planes; ++plane) {
        const QPoint from = plane == 0 ? corner : corner / 2;
        for (qsizetype y = 0; y < part.sizeOf(plane).height(); ++y) {
            std::copy_n(whole.plane(plane) + (from.y() + y) * whole.stride(plane) + from.x(),
                        part.stride(plane), part.writablePlane(plane) + y * part.stride(plane));
        }
    }
    return part;
}

void drawFigure(Picture& picture, const Picture& figure, QPoint corner) {
    for (int plane = 0; plane < Picture::Planes; ++plane) {
        const QSize size = figure.sizeOf(plane);
        const QPoint to = plane == 0 ? corner : corner / 2;
        for (qsizetype y = 0; y < size.height(); ++y) {
            const double across =
                std::sqrt(1 - std::pow(2.0 * static_cast<double>(y) / size.height() - 1, 2));
            const auto left = static_cast<qsizetype>((1 - across) * size.width() / 2);
            std::copy_n(figure.plane(plane) + y * size.width() + left, size.width() - 2 * left,
                        picture.writablePlane(plane) + (to.y() + y) * picture.stride(plane) + to.x() + left);
        }
    }
}

QRect stampCell(QSize size, int bit) {
    return {size.width() * bit / StampBits, 0, size.width() / StampBits + 1,
            std::max(size.height() / StampLinesDivisor, 4)};
}

} // namespace

Footage landscape(QSize size, int frames, unsigned seed) {
    std::mt19937 random(seed);
    const Picture scenery = texture(size * 1.5, random);
    const Picture figure = texture({size.width() / 4, size.height() * 2 / 3}, random);
    Footage footage;
    for (int frame = 0; frame < frames; ++frame) {
        const double way = (1 - std::cos(frame / 25.0)) / 2;
        const QPoint corner(2 * qRound(way * size.width() / 8), 2 * qRound(way * size.height() / 20));
        Picture picture = cropped(scenery, corner, size * (1.2 - 0.15 * way)).scaled(size);
        drawFigure(picture, figure,
                   {qRound((0.45 - 0.2 * std::sin(frame / 12.0)) * size.width()), size.height() / 4});
        std::minstd_rand grain(random());
        for (std::uint8_t& luma : picture.writable().first(qsizetype{size.width()} * size.height()))
            luma = static_cast<std::uint8_t>(luma + grain() % 5 - 2);
        footage.push_back(std::move(picture));
    }
    return footage;
}

Picture printedPage(QSize size, int scroll) {
    constexpr QSize Letter(8, 18);
    Picture page(size);
    std::ranges::fill(page.writable(), 128);
    fillLuma(page, {{}, size}, Brightest);
    for (int line = scroll / Letter.height(); line * Letter.height() < scroll + size.height(); ++line) {
        std::mt19937 random(line);
        for (int x = size.width() / 8; x < size.width() * 5 / 8; x += Letter.width()) {
            const int y = line * Letter.height() - scroll;
            const auto strokes = random() % 6 == 0 ? 0 : random();
            const std::array parts{QRect(x, y, 1, 10), QRect(x + 5, y + 3, 1, 7), QRect(x, y + 3, 6, 1),
                                   QRect(x, y + 6, 6, 1), QRect(x, y + 9, 6, 1)};
            for (std::size_t part = 0; part < parts.size(); ++part) {
                if ((strokes >> part & 1U) != 0)
                    fillLuma(page, parts.at(part), Darkest);
            }
        }
    }
    return page;
}

Picture stampedFrame(const Footage& footage, int number) {
    const int last = static_cast<int>(footage.size()) - 1;
    Picture picture = footage.at(last == 0 ? 0 : last - std::abs(number % (2 * last) - last));
    for (int bit = 0; bit < StampBits; ++bit)
        fillLuma(picture, stampCell(picture.size(), bit), (number >> bit & 1) != 0 ? Brightest : Darkest);
    return picture;
}

int stampOf(const Picture& picture) {
    int number = 0;
    for (int bit = 0; bit < StampBits; ++bit) {
        const QPoint middle = stampCell(picture.size(), bit).center();
        number |= (picture.plane(0)[middle.y() * picture.stride(0) + middle.x()] > 128 ? 1 : 0) << bit;
    }
    return number;
}

double squaredError(const Picture& one, const Picture& other) {
    const qsizetype count = qsizetype{one.size().width()} * one.size().height();
    const std::uint8_t* first = one.plane(0);
    const std::uint8_t* second = other.plane(0);
    qint64 sum = 0;
    for (qsizetype index = 0; index < count; ++index) {
        const qint64 difference = first[index] - second[index];
        sum += difference * difference;
    }
    return static_cast<double>(sum) / static_cast<double>(count);
}

double psnrOf(double squaredError) {
    return 10 * std::log10(255 * 255 / std::max(squaredError, 1e-5));
}

voice::SourceFactory FootageCamera::factory(std::shared_ptr<const Footage> footage, voice::MediaTime start) {
    return [footage = std::move(footage), start] {
        return Result<std::unique_ptr<voice::PictureSource>>(std::make_unique<FootageCamera>(footage, start));
    };
}

Result<std::optional<voice::Shot>> FootageCamera::next() {
    const int number = std::max(m_next, static_cast<int>((voice::mediaNow() - m_start) * 30 / 1s));
    m_next = number + 1;
    voice::Shot shot{stampedFrame(*m_footage, number), m_start + timeOf(number)};
    QThread::usleep(std::max<qint64>((shot.time - voice::mediaNow()).count(), 0));
    return std::optional(std::move(shot));
}

} // namespace sotto::bench
