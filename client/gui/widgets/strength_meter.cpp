#include "client/gui/widgets/strength_meter.h"

#include "client/gui/widgets/controls.h"
#include "client/passphrase/rules.h"

namespace sotto::gui {

StrengthMeter::StrengthMeter(const QLineEdit& field)
    : m_word(makeLabel({}, "caption", u"strength"_s)), m_bar(makeProgressBar(u"strengthBar"_s)) {
    setLayout(makeRow({m_word, m_bar}));
    layout()->setContentsMargins({});
    m_word->setWordWrap(false);
    m_bar->setRange(0, 3);
    m_bar->setFixedWidth(60);
    m_bar->setAccessibleName(tr("Strength of the passphrase"));
    connect(&field, &QLineEdit::textChanged, this, &StrengthMeter::rate);
    rate(field.text());
}

void StrengthMeter::rate(const QString& text) {
    const auto level = static_cast<int>(passphrase::strengthOf(text));
    m_word->setText(text.isEmpty() ? QString()
                                   : QStringList{tr("Too weak"), tr("Fair"), tr("Strong")}.at(level));
    m_bar->setValue(text.isEmpty() ? 0 : level + 1);
}

} // namespace sotto::gui
