#pragma once

#include "client/core/api/search.h"

namespace sotto::gui {

/// Takes from:NAME, after:DATE, before:DATE, has:file and has:link out of what was typed. Nothing if one of
/// them is unfit.
std::optional<core::SearchQuery> parseTypedQuery(const QString& typed);

} // namespace sotto::gui
