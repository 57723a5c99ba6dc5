#include "client/gui/widgets/controls.h"

#include <QAccessible>
#include <QPainter>
#include <QStyle>

namespace sotto::gui {
namespace {

class IconView : public QWidget {
public:
    explicit IconView(QIcon icon) : m_icon(std::move(icon)) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        m_icon.paint(&painter, rect());
    }

private:
    QIcon m_icon;
};

class ElidingLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const bool fits = sizeHint().width() <= width();
        painter.drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                         fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, width()));
    }
};

template <typename Widget>
Widget* makeNamed(const QString& name, const char* look) {
    auto* widget = new Widget;
    widget->setObjectName(name);
    widget->setProperty("look", QString::fromLatin1(look));
    return widget;
}

QBoxLayout* fillBox(QBoxLayout* box, std::initializer_list<QWidget*> widgets, int spacing) {
    box->setContentsMargins({});
    box->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget)
            box->addWidget(widget);
        else
            box->addStretch(1);
    }
    return box;
}

} // namespace

QLabel* makeLabel(const QString& text, const char* look, const QString& name) {
    auto* label = makeNamed<QLabel>(name, look);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

QLabel* makeLineLabel(const char* look, const QString& name) {
    QLabel* label = makeNamed<ElidingLabel>(name, look);
    label->setTextFormat(Qt::PlainText);
    label->setMinimumWidth(1);
    // At the layout's start, whichever way the text runs.
    label->setAlignment(QStyle::visualAlignment(label->layoutDirection(), Qt::AlignLeft | Qt::AlignVCenter));
    return label;
}

QLabel* makeErrorLabel(const QString& name) {
    QLabel* label = makeLabel({}, "error", name);
    label->hide();
    return label;
}

void showMessage(QLabel* label, const QString& text) {
    const bool isNews = !text.isEmpty() && text != label->text();
    label->setText(text);
    label->setVisible(!text.isEmpty());
    if (isNews) {
        QAccessibleEvent alert(label, QAccessible::Alert);
        QAccessible::updateAccessibility(&alert);
    }
}

QPushButton* makeButton(const QString& text, const QString& name, const char* look) {
    auto* button = makeNamed<QPushButton>(name, look);
    button->setText(text);
    button->setAutoDefault(true);
    button->setFocusPolicy(Qt::TabFocus);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

QToolButton* makeIconButton(const QIcon& icon, const QString& label, const QString& name, const char* look) {
    auto* button = makeNamed<QToolButton>(name, look);
    button->setIcon(icon);
    button->setIconSize({theme::IconSize, theme::IconSize});
    button->setFixedSize(theme::ControlHeight, theme::ControlHeight);
    button->setAccessibleName(label);
    button->setToolTip(label);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

QLineEdit* makeField(const QString& label, const QString& name, const QString& placeholder) {
    auto* field = makeNamed<QLineEdit>(name, "");
    field->setAccessibleName(label);
    field->setPlaceholderText(placeholder);
    return field;
}

QLineEdit* makeSecretField(const QString& label, const QString& name) {
    QLineEdit* field = makeField(label, name, label);
    field->setEchoMode(QLineEdit::Password);
    return field;
}

QCheckBox* makeSwitch(const QString& text, const QString& name, bool on) {
    auto* box = makeNamed<QCheckBox>(name, "");
    box->setText(text);
    box->setFocusPolicy(Qt::TabFocus);
    box->setChecked(on);
    return box;
}

QPushButton* makeChoice(const QString& text, const QString& name, bool chosen) {
    QPushButton* button = makeButton(text, name, "segment");
    button->setCheckable(true);
    button->setAutoExclusive(true);
    button->setChecked(chosen);
    return button;
}

QListWidget* makeList(const QString& label, const QString& name, int height) {
    auto* list = makeNamed<QListWidget>(name, "");
    list->setAccessibleName(label);
    list->setFixedHeight(height);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

QProgressBar* makeProgressBar(const QString& name) {
    auto* bar = makeNamed<QProgressBar>(name, "");
    bar->setAccessibleName(QCoreApplication::translate("Controls", "Progress"));
    bar->setTextVisible(false);
    return bar;
}

QWidget* makeIconView(const QIcon& icon, int size) {
    auto* view = new IconView(icon);
    view->setFixedSize(size, size);
    return view;
}

void setLook(QWidget* widget, const char* look) {
    widget->setAttribute(Qt::WA_StyledBackground);
    widget->setProperty("look", QString::fromLatin1(look));
}

void changeLook(QWidget* widget, const char* look) {
    setLook(widget, look);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    widget->update();
}

QBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing) {
    return fillBox(new QHBoxLayout, widgets, spacing);
}

QBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, int spacing) {
    return fillBox(new QVBoxLayout, widgets, spacing);
}

QScrollArea* makeCentredScroller(QWidget* content) {
    QBoxLayout* column = makeColumn({nullptr, nullptr}, 0);
    column->insertLayout(1, makeRow({content}));
    column->setContentsMargins(12, 12, 12, 12);
    auto* page = new QWidget;
    page->setLayout(column);

    auto* scroller = new QScrollArea;
    scroller->setWidget(page);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    page->setAutoFillBackground(false);
    return scroller;
}

QString plainToolTip(const QString& text) {
    return u"<p style='white-space:pre'>%1</p>"_s.arg(text.toHtmlEscaped());
}

} // namespace sotto::gui
