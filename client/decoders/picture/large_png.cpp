#include "client/decoders/picture/large_png.h"

#include <QColorSpace>

#include <png.h>

#include <vector>

namespace sotto::decoders {
namespace {

/// Takes rows from libpng, in whatever order an interlaced file gives its pixels.
class PngAverager {
public:
    PngAverager(ByteView png, QSize size)
        : m_rest(png), m_size(size), m_sums(static_cast<std::size_t>(size.width()) * size.height()) {}
    Q_DISABLE_COPY_MOVE(PngAverager)
    ~PngAverager() { png_destroy_read_struct(&m_png, &m_info, nullptr); }

    /// libpng leaves by a jump, so no function below this one holds anything that has a destructor.
    bool read() {
        if (m_info == nullptr || setjmp(png_jmpbuf(m_png)) != 0) // NOLINT(cert-err52-cpp)
            return false;
        png_set_read_fn(m_png, this, &PngAverager::supply);
        png_read_info(m_png, m_info);
        png_set_expand(m_png);
        png_set_strip_16(m_png);
        png_set_gray_to_rgb(m_png);
        png_set_add_alpha(m_png, 0xff, PNG_FILLER_AFTER);
        png_read_update_info(m_png, m_info);
        m_row.resize(png_get_rowbytes(m_png, m_info));
        if (png_get_interlace_type(m_png, m_info) == PNG_INTERLACE_NONE) {
            readPass({0, 0}, {1, 1});
            return true;
        }
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass)
            readPass({PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass)},
                     {PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)});
        return true;
    }

    QImage picture() const {
        QImage picture(m_size, QImage::Format_ARGB32_Premultiplied);
        auto* pixel = reinterpret_cast<QRgb*>(picture.bits());
        for (const Sum& sum : m_sums) {
            const auto mean = [&sum](std::uint32_t total) {
                return static_cast<int>(total / std::max(sum.count, 1U));
            };
            *pixel++ = qRgba(mean(sum.red), mean(sum.green), mean(sum.blue), mean(sum.alpha));
        }
        png_charp name = nullptr;
        png_bytep profile = nullptr;
        png_uint_32 length = 0;
        if (png_get_iCCP(m_png, m_info, &name, nullptr, &profile, &length) != 0)
            picture.setColorSpace(QColorSpace::fromIccProfile(ByteView(profile, length).toByteArray()));
        return picture;
    }

private:
    struct Sum {
        std::uint32_t red = 0;
        std::uint32_t green = 0;
        std::uint32_t blue = 0;
        std::uint32_t alpha = 0;
        std::uint32_t count = 0;
    };

    static void supply(png_structp png, png_bytep into, std::size_t wanted) {
        ByteView& rest = static_cast<PngAverager*>(png_get_io_ptr(png))->m_rest;
        if (std::cmp_less(rest.size(), wanted))
            png_longjmp(png, 1);
        std::memcpy(into, rest.data(), wanted);
        rest = rest.sliced(static_cast<qsizetype>(wanted));
    }

    void readPass(QPoint first, QPoint step) {
        const qint64 width = png_get_image_width(m_png, m_info);
        const qint64 height = png_get_image_height(m_png, m_info);
        m_columns.clear();
        for (qint64 x = first.x(); x < width; x += step.x())
            m_columns.push_back(static_cast<int>(x * m_size.width() / width));
        for (qint64 y = first.y(); y < height && !m_columns.empty(); y += step.y()) {
            png_read_row(m_png, m_row.data(), nullptr);
            Sum* line = &m_sums[y * m_size.height() / height * m_size.width()];
            const std::uint8_t* source = m_row.data();
            for (const int column : m_columns) {
                const QRgb pixel = qPremultiply(qRgba(source[0], source[1], source[2], source[3]));
                Sum& sum = line[column];
                sum = {sum.red + qRed(pixel), sum.green + qGreen(pixel), sum.blue + qBlue(pixel),
                       sum.alpha + qAlpha(pixel), sum.count + 1};
                source += 4;
            }
        }
    }

    png_structp m_png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp png, png_const_charp) { png_longjmp(png, 1); },
        [](png_structp, png_const_charp) {});
    png_infop m_info = png_create_info_struct(m_png);
    ByteView m_rest;
    QSize m_size;
    std::vector<Sum> m_sums;
    std::vector<std::uint8_t> m_row;
    /// For each pixel of a row of this pass, the column that it counts for.
    std::vector<int> m_columns;
};

} // namespace

QImage decodeLargePng(ByteView png, QSize size) {
    PngAverager averager(png, size);
    return averager.read() ? averager.picture() : QImage();
}

} // namespace sotto::decoders
