#pragma once

#include "client/picture/legend.hpp"
#include "client/picture/subject.hpp"

namespace skulk::picture {

/// Adds an entry for each kind of mark that the subject needs.
void explain(const Subject& subject, Legend& legend);

}  // namespace skulk::picture
