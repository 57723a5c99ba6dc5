#include "client/core/api/export.h"

#include "client/core/api/conversations.h"
#include "client/core/api/entry_text.h"

#include <QJsonDocument>

namespace sotto::core {
namespace {

/// The policy keeps the page from running or fetching anything, whatever it holds.
constexpr QLatin1StringView HtmlStart(
    "<!DOCTYPE html>\n<html>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<title>%1</title>\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.4 system-ui, sans-serif; max-width: 44em; margin: 2em auto; padding: 0 1em }\n"
    "article { margin: .9em 0 }\n"
    "p, blockquote { margin: .1em 0; white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext "
    "}\n"
    "blockquote { border-left: 3px solid gray; padding-left: .6em }\n"
    "time, i, blockquote, footer { opacity: .7 }\n"
    "</style>\n<h1 dir=\"auto\">%1</h1>\n");

QString toHtml(const Entry& entry) {
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(entry.time.count());
    QString html = u"<article><header><b>%1</b> <i>%2</i> <time>%3</time></header>"_s.arg(
        authorOf(entry).toHtmlEscaped(), (entry.edited ? u"(edited)"_s : actionOf(entry)).toHtmlEscaped(),
        time.toString(u"yyyy-MM-dd HH:mm t"));
    if (!entry.thread.isEmpty())
        html += u"<p><a href=\"#%1\">in a thread</a></p>"_s.arg(entry.thread);
    else if (entry.replies > 0)
        html += u"<p id=\"%1\"><i>replies: %2</i></p>"_s.arg(entry.id).arg(entry.replies);
    if (entry.forwarded)
        html += "<p><i>forwarded</i></p>"_L1;
    if (entry.quote && entry.quote->row != 0)
        html += u"<blockquote>%1: <bdi>%2</bdi></blockquote>"_s.arg(entry.quote->from.toHtmlEscaped(),
                                                                    entry.quote->text.toHtmlEscaped());
    if (!entry.text.isEmpty())
        html += u"<p>%1</p>"_s.arg(fullText(entry).toHtmlEscaped());
    for (const Reaction& reaction : entry.reactions)
        html += u"<footer><bdi>%1</bdi> %2</footer>"_s.arg(reaction.emoji.toHtmlEscaped(),
                                                           reaction.from.toHtmlEscaped());
    return html + "</article>\n"_L1;
}

} // namespace

Result<> exportTo(QIODevice& output, Conversations& conversations, const QString& name, ExportFormat format) {
    const auto chat = conversations.chat(name);
    if (!chat)
        return chat.error();
    const std::optional<Chat>& known = *chat;
    const bool isHtml = format == ExportFormat::Html;
    output.write(
        isHtml ? HtmlStart.arg((known && known->group ? known->group->title : name).toHtmlEscaped()).toUtf8()
               : "["_ba);

    const char* separator = "\n";
    auto written = conversations.forEachPage(
        name, std::nullopt,
        [&](const QList<Entry>& page) {
            for (const Entry& entry : page) {
                output.write(isHtml ? toHtml(entry).toUtf8()
                                    : std::exchange(separator, ",\n") +
                                          QJsonDocument(toJson(entry)).toJson(QJsonDocument::Compact));
            }
            return true;
        },
        true);
    if (!written)
        return written;
    output.write(isHtml ? "</html>\n" : "\n]\n");
    return {};
}

} // namespace sotto::core
