#include "client/pictures/metadata.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

void cleanPicture(ByteView input) {
    std::ignore = pictures::turnsSideways(input);
    if (const auto clean = pictures::withoutMetadata(input))
        expect(clean->size() < input.size() + 1024 || input.contains("iCCP"),
               "cleaning does not blow a picture up");
}

} // namespace

Target picturesTarget() {
    const QByteArray exif = QByteArray::fromHex("4d4d002a00000008 0001 011200030000000100060000 00000000");
    const QByteArray profile = QByteArray(36, '\0') + "acsp" + QByteArray(88, '\0') +
                               QByteArray::fromHex("00000001 72545243 00000090 00000004 63757276");
    return {{"\xff\xd8\xff\xe1\0\x22"
             "Exif\0\0"_ba +
                 exif + "\xff\xe2\0\xa4ICC_PROFILE\0\1\1"_ba + profile + "\xff\xda\0\2scan\xff\xd9"_ba,
             "\x89PNG\r\n\x1a\n\0\0\0\x1a"
             "eXIf"_ba +
                 exif + "crc.\0\0\0\0IENDcrc."_ba,
             "GIF89a\1\0\1\0\0\0\0!\xfe\1x\0,\0\0\0\0\1\0\1\0\0\2\1x\0;"_ba,
             "RIFF\xb2\0\0\0WEBPVP8X\x0a\0\0\0\x20\0\0\0\0\0\0\0\0\0ICCP\x94\0\0\0"_ba + profile,
             QByteArray::fromHex(
                 "4d4d002a00000008 0002 011100040000000100000026 011700040000000100000001 00000000 78"),
             "\0\0\0\x0c"
             "ftypheic\0\0\0\x49meta\0\0\0\0\0\0\0\x23iinf\0\0\0\0\0\1\0\0\0\x15infe\2\0\0\0\0\1\0\0hvc1\0"
             "\0\0\0\x1ailoc\0\0\0\0\x22\0\0\1\0\1\0\0\0\1\0\x5d\0\1\0\0\0\x09mdatx"_ba},
            cleanPicture};
}

} // namespace sotto::fuzz
