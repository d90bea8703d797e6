#pragma once
namespace skulk {
class EdgeExposures {};
}
