#include "client/platform/capture/feed.h"
#include "client/platform/process.h"
#include "client/platform/windows/native.h"

#include <QLibrary>

#include <mfapi.h>
#include <mferror.h>
#include <mfidl.h>
#include <mfreadwrite.h>
#include <wrl/client.h>

namespace sotto::platform {
namespace {

using Microsoft::WRL::ComPtr;

constexpr auto VideoStream = static_cast<DWORD>(MF_SOURCE_READER_FIRST_VIDEO_STREAM);
constexpr qint64 WantedCameraPixels = 1280 * 720;

/// The N editions of Windows lack Media Foundation, and Sotto must start there.
template <typename Function, typename... Arguments>
HRESULT callMedia(const char* library, const char* name, Arguments... arguments) {
    const auto function = std::bit_cast<Function*>(QLibrary::resolve(QString::fromLatin1(library), name));
    return function != nullptr ? function(arguments...) : E_NOTIMPL;
}

ComPtr<IMFAttributes> makeAttributes() {
    prepareForMedia();
    static const HRESULT started =
        callMedia<decltype(::MFStartup)>("mfplat", "MFStartup", MF_VERSION, MFSTARTUP_LITE);
    ComPtr<IMFAttributes> attributes;
    if (SUCCEEDED(started))
        callMedia<decltype(::MFCreateAttributes)>("mfplat", "MFCreateAttributes", attributes.GetAddressOf(),
                                                  1U);
    return attributes;
}

std::vector<ComPtr<IMFActivate>> cameraDevices() {
    const ComPtr<IMFAttributes> wanted = makeAttributes();
    IMFActivate** list = nullptr;
    UINT32 count = 0;
    if (!wanted ||
        FAILED(wanted->SetGUID(MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE,
                               MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_GUID)) ||
        FAILED(callMedia<HRESULT WINAPI(IMFAttributes*, IMFActivate***, UINT32*)>(
            "mf", "MFEnumDeviceSources", wanted.Get(), &list, &count)))
        return {};
    std::vector<ComPtr<IMFActivate>> devices(count);
    for (UINT32 index = 0; index < count; ++index)
        devices[index].Attach(list[index]);
    ::CoTaskMemFree(static_cast<void*>(list));
    return devices;
}

QString textOf(IMFActivate& device, const GUID& key) {
    std::array<wchar_t, 1024> text{};
    device.GetString(key, text.data(), static_cast<UINT32>(text.size()), nullptr);
    return QString::fromWCharArray(text.data());
}

QByteArray idOf(const ComPtr<IMFActivate>& device) {
    return textOf(*device.Get(), MF_DEVSOURCE_ATTRIBUTE_SOURCE_TYPE_VIDCAP_SYMBOLIC_LINK).toUtf8();
}

/// A size or a ratio.
QSize pairOf(IMFMediaType& type, const GUID& key) {
    UINT64 pair = 0;
    type.GetUINT64(key, &pair);
    return {static_cast<int>(pair >> 32U), static_cast<int>(pair)};
}

ErrorCode cameraFailure(HRESULT cause, ErrorCode otherwise) {
    // MF_E_HW_MFT_FAILED_START_STREAMING and MF_E_VIDEO_RECORDING_DEVICE_PREEMPTED, which MinGW lacks.
    constexpr std::array Busy{0xC00D3704U, 0xC00D3EA3U};
    if (cause == E_ACCESSDENIED)
        return ErrorCode::CameraForbidden;
    const bool isBusy = std::ranges::count(Busy, static_cast<unsigned>(cause)) > 0 ||
                        cause == HRESULT_FROM_WIN32(ERROR_SHARING_VIOLATION);
    return isBusy ? ErrorCode::CameraBusy : otherwise;
}

class MediaCamera final : public Feed {
public:
    explicit MediaCamera(ComPtr<IMFActivate> device) : m_device(std::move(device)) {}
    Q_DISABLE_COPY_MOVE(MediaCamera)

    ~MediaCamera() override {
        m_reader.Reset();
        m_device->ShutdownObject();
    }

    HRESULT start() {
        ComPtr<IMFMediaSource> source;
        const ComPtr<IMFAttributes> options = makeAttributes();
        HRESULT result = m_device->ActivateObject(IID_PPV_ARGS(source.GetAddressOf()));
        if (SUCCEEDED(result)) {
            result = callMedia<decltype(::MFCreateSourceReaderFromMediaSource)>(
                "mfreadwrite", "MFCreateSourceReaderFromMediaSource", source.Get(), options.Get(),
                m_reader.GetAddressOf());
        }
        return SUCCEEDED(result) ? chooseFormat() : result;
    }

    Result<std::optional<RawPicture>> next() override {
        DWORD events = 0;
        ComPtr<IMFSample> sample;
        const HRESULT result =
            m_reader->ReadSample(VideoStream, 0, nullptr, &events, nullptr, sample.GetAddressOf());
        if (FAILED(result) || (events & (MF_SOURCE_READERF_ERROR | MF_SOURCE_READERF_ENDOFSTREAM)) != 0)
            return cameraFailure(result, ErrorCode::CameraLost);
        ComPtr<IMFMediaBuffer> buffer;
        BYTE* bytes = nullptr;
        DWORD size = 0;
        // Locked in this way, its lines have no gaps.
        if (!sample || FAILED(sample->ConvertToContiguousBuffer(buffer.GetAddressOf())) ||
            FAILED(buffer->Lock(&bytes, nullptr, &size)))
            return std::optional<RawPicture>();
        m_bytes = QByteArray(reinterpret_cast<const char*>(bytes), size);
        buffer->Unlock();
        m_picture.bytes = m_bytes;
        return std::optional(m_picture);
    }

private:
    /// The one nearest to 720 lines that is fast enough. Windows decodes it if it is JPEG.
    HRESULT chooseFormat() {
        ComPtr<IMFMediaType> best;
        std::pair<bool, qint64> least;
        ComPtr<IMFMediaType> type;
        for (DWORD index = 0;
             SUCCEEDED(m_reader->GetNativeMediaType(VideoStream, index, type.ReleaseAndGetAddressOf()));
             ++index) {
            const QSize size = pairOf(*type.Get(), MF_MT_FRAME_SIZE);
            const QSize rate = pairOf(*type.Get(), MF_MT_FRAME_RATE);
            const std::pair flaws(rate.width() < qint64{24} * rate.height(),
                                  std::abs(qint64{size.width()} * size.height() - WantedCameraPixels));
            if (!best || flaws < least) {
                best = type;
                least = flaws;
            }
        }
        if (!best || FAILED(m_reader->SetCurrentMediaType(VideoStream, nullptr, best.Get())) ||
            FAILED(callMedia<decltype(::MFCreateMediaType)>("mfplat", "MFCreateMediaType",
                                                            type.ReleaseAndGetAddressOf())))
            return E_FAIL;
        const QSize size = pairOf(*best.Get(), MF_MT_FRAME_SIZE);
        type->SetGUID(MF_MT_MAJOR_TYPE, MFMediaType_Video);
        type->SetUINT64(MF_MT_FRAME_SIZE,
                        static_cast<UINT64>(size.width()) << 32U | static_cast<UINT32>(size.height()));
        HRESULT result = E_FAIL;
        for (const auto& [subtype, format, bytesPerPixel] :
             {std::tuple(MFVideoFormat_YUY2, RawPicture::Format::Yuy2, 2),
              std::tuple(MFVideoFormat_NV12, RawPicture::Format::Nv12, 1)}) {
            type->SetGUID(MF_MT_SUBTYPE, subtype);
            result = m_reader->SetCurrentMediaType(VideoStream, nullptr, type.Get());
            m_picture = {format, size, bytesPerPixel * size.width()};
            if (SUCCEEDED(result))
                break;
        }
        return result;
    }

    ComPtr<IMFActivate> m_device;
    ComPtr<IMFSourceReader> m_reader;
    RawPicture m_picture;
    QByteArray m_bytes;
};

} // namespace

QList<Camera> cameras() {
    QList<Camera> found;
    for (const ComPtr<IMFActivate>& device : cameraDevices())
        found.append({idOf(device), textOf(*device.Get(), MF_DEVSOURCE_ATTRIBUTE_FRIENDLY_NAME)});
    return found;
}

Result<std::unique_ptr<Feed>> openCamera(const QByteArray& id) {
    const auto devices = cameraDevices();
    const auto device = std::ranges::find(devices, id, idOf);
    if (device == devices.end())
        return ErrorCode::NoCamera;
    auto camera = std::make_unique<MediaCamera>(*device);
    if (const HRESULT result = camera->start(); FAILED(result))
        return cameraFailure(result, ErrorCode::CameraUnfit);
    return std::unique_ptr<Feed>(std::move(camera));
}

} // namespace sotto::platform
