#include "server/storage/s3/bucket.h"

#include "common/base/per_thread.h"

#include <QRegularExpression>
#include <QThread>

#include <curl/curl.h>

namespace sotto::server {
namespace {

constexpr QLatin1StringView FolderMark("sotto");
constexpr long ConnectSeconds = 5;
constexpr long LongestStallSeconds = 15;
/// Stores hang up or answer 503 now and then, and expect to be asked again.
constexpr int BucketAttempts = 3;
constexpr long CurlBufferSize = 512L * 1024;
constexpr qint64 LargestComplaint = 4096;

/// Keeps a thread's connection open between calls.
struct CurlHandle {
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle{curl_easy_init(), curl_easy_cleanup};
};

struct Answer {
    QByteArray body;
    qint64 limit = 0;
};

std::size_t takeAnswer(const char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
    auto& answer = *static_cast<Answer*>(target);
    answer.body.append(bytes, static_cast<qsizetype>(size));
    return answer.body.size() <= answer.limit ? size : 0;
}

bool isOutage(CURLcode outcome) {
    constexpr std::array Outages{CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT,
                                 CURLE_SSL_CONNECT_ERROR,    CURLE_GOT_NOTHING,     CURLE_SEND_ERROR,
                                 CURLE_RECV_ERROR,           CURLE_PARTIAL_FILE};
    return std::ranges::count(Outages, outcome) > 0;
}

Error failureOf(CURLcode outcome, long status, const QByteArray& complaint) {
    if (outcome != CURLE_OK)
        return {isOutage(outcome) ? ErrorCode::Unreachable : ErrorCode::Storage,
                QString::fromLatin1(curl_easy_strerror(outcome))};
    // The rest of a complaint may repeat the key's id and what was signed.
    static const QRegularExpression pattern(uR"(<Code>(\w{1,64})</Code>)"_s);
    const QString code = pattern.match(QString::fromLatin1(complaint)).captured(1);
    const QString cause = u"HTTP %1 %2"_s.arg(status).arg(code).trimmed();
    if (status >= 500 || status == 408 || status == 429 || code == "RequestTimeout"_L1)
        return {ErrorCode::Unreachable, cause};
    return {code == "NoSuchKey"_L1 ? ErrorCode::UnknownFile : ErrorCode::Storage, cause};
}

} // namespace

struct Bucket::Call {
    const char* method;
    QString name;
    ByteView content;
    qint64 offset = 0;
    qint64 length = 0;
};

Bucket::Bucket(BucketAddress address) : m_address(std::move(address)) {
    [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
}

Bucket Bucket::subfolder(const QString& name) const {
    Bucket inner = *this;
    inner.m_address.url += u'/' + name;
    return inner;
}

Result<> Bucket::put(const QString& name, ByteView content) const {
    const auto answer = perform({"PUT", name, content});
    return answer ? Result<>() : answer.error();
}

Result<QByteArray> Bucket::get(const QString& name, qint64 offset, qint64 length) const {
    auto answer = perform({"GET", name, {}, offset, length});
    if (answer && answer->size() != length)
        return Error{ErrorCode::Storage, u"an object has another size than was stored"_s};
    return answer;
}

Result<> Bucket::erase(const QString& name) const {
    const auto answer = perform({"DELETE", name});
    return answer || answer.is(ErrorCode::UnknownFile) ? Result<>() : answer.error();
}

Result<> Bucket::putMark() const {
    return put(FolderMark, {FolderMark.data(), FolderMark.size()});
}

Result<> Bucket::findMark() const {
    const auto mark = get(FolderMark, 0, FolderMark.size());
    return mark ? Result<>() : mark.error();
}

Result<QByteArray> Bucket::perform(const Call& call) const {
    CURL* curl = perThread<CurlHandle>().handle.get();
    const auto setText = [curl](CURLoption option, const QString& text) {
        curl_easy_setopt(curl, option, text.toUtf8().constData());
    };
    // Its readers authenticate the content, so hashing it once more would only cost time.
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
        curl_slist_append(nullptr, "x-amz-content-sha256: UNSIGNED-PAYLOAD"), curl_slist_free_all);
    Answer answer{{}, call.length + LargestComplaint};
    curl_easy_reset(curl);
    setText(CURLOPT_URL, m_address.url + u'/' + call.name);
    setText(CURLOPT_USERNAME, m_address.keyId);
    setText(CURLOPT_PASSWORD, m_address.secret);
    setText(CURLOPT_AWS_SIGV4, u"aws:amz:%1:s3"_s.arg(m_address.region));
    setText(CURLOPT_PROXY, {});
    if (!m_address.authority.isEmpty())
        setText(CURLOPT_CAINFO, m_address.authority);
    if (call.length > 0)
        setText(CURLOPT_RANGE, u"%1-%2"_s.arg(call.offset).arg(call.offset + call.length - 1));
    if (!call.content.isEmpty()) {
        curl_slist_append(headers.get(), "Content-Type: application/octet-stream");
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call.content.data());
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{call.content.size()});
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call.method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, takeAnswer);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, CurlBufferSize);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, CurlBufferSize);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, ConnectSeconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, LongestStallSeconds);

    for (int attempt = 1;; ++attempt) {
        answer.body.resize(0);
        answer.body.reserve(answer.limit);
        const CURLcode outcome = curl_easy_perform(curl);
        long status = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        if (outcome == CURLE_OK && status / 100 == 2)
            return std::move(answer.body);
        Error failure = failureOf(outcome, status, answer.body);
        if (failure.code != ErrorCode::Unreachable || outcome == CURLE_OPERATION_TIMEDOUT ||
            attempt == BucketAttempts)
            return failure;
        QThread::msleep(100UL * attempt);
    }
}

} // namespace sotto::server
