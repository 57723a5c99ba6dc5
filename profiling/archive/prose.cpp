#include "profiling/archive/prose.h"

#include "common/base/literals.h"

namespace sotto::bench {

Prose::Prose(QRandomGenerator& random)
    : m_random(random),
      m_english(
          u"the a to of and in is for on we I you it that with at can have by not this story draft source "
          "deadline editor photo council budget interview quote tomorrow tonight Monday Friday page print "
          "headline legal checked confirm called meeting minister documents report numbers second version "
          "please thanks sent read running late desk front online correction embargo statement court 14:30 "
          "2019 \"off-record\" it’s don’t https://example.org/agenda"_s.split(u' ')),
      m_otherLanguages{
          u"le la réunion déjà été confirmée à côté rédaction enquête très bientôt pièce élu"_s.split(u' '),
          u"die der für Straße Gespräch morgen früh bestätigt Überschrift Quelle größer prüfen"_s.split(u' '),
          u"завтра редакция источник подтвердил новый материал встреча ещё суд и в на"_s.split(u' '),
          u"غدا اجتماع التحرير المصدر أكد الخبر في من صورة المحكمة"_s.split(u' '),
          u"कल बैठक संपादक ख़बर स्रोत ने पुष्टि की है और"_s.split(u' '),
          u"明日の 会議は 編集部で 記事を 確認します ありがとう ございます データ"_s.split(u' ')},
      m_emoji(u"👍 🙏 😂 ❤️ 🎉 👀"_s.split(u' ')) {}

QString Prose::words(const QStringList& language, int count) {
    QString text;
    for (int index = 0; index < count; ++index)
        text += language[m_random.bounded(language.size())] + u' ';
    text.chop(1);
    text[0] = text[0].toUpper();
    return text;
}

QString Prose::message() {
    const QStringList& language =
        m_random.bounded(5) == 0 ? m_otherLanguages[m_random.bounded(m_otherLanguages.size())] : m_english;
    QString text = words(language, m_random.bounded(1, 20));
    if (m_random.bounded(25) == 0) {
        for (int paragraphs = m_random.bounded(1, 4); paragraphs > 0; --paragraphs)
            text += ".\n"_L1 + words(language, m_random.bounded(15, 60));
    }
    return m_random.bounded(12) == 0 ? text + u' ' + emoji() : text;
}

QString Prose::fileName() {
    return u"minutes-%1.pdf"_s.arg(m_random.bounded(10'000));
}

QString Prose::emoji() {
    return m_emoji[m_random.bounded(m_emoji.size())];
}

} // namespace sotto::bench
