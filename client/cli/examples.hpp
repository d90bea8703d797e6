#pragma once

/// What `--help` shows for each command.
namespace skulk::cli::examples {

inline constexpr const char* kPlan =
    "  skulk plan scenarios/heist.json --image heist.png\n"
    "  skulk plan --env heist --from 3,3 --to 53,33 --radius 0.4 --json\n"
    "  skulk plan scenarios/manor.json --from 3,3 --to 52,27 --speed 2 --time 10\n"
    "  skulk plan --env heist --queries - < queries.jsonl\n";
inline constexpr const char* kAgent =
    "  skulk plan --env manor --from 3,3 --to 52,27 --stance crouched --key brass --exclude vent\n";
inline constexpr const char* kProbe =
    "  skulk probe scenarios/manor.json\n"
    "  skulk probe --env manor --watchers 38,17 --radius 0.4 --hide-from house\n"
    "  skulk probe --env manor --probes - < probes.jsonl\n";
inline constexpr const char* kTactics =
    "  skulk tactics scenarios/market.json --image market.png\n"
    "  skulk tactics --env market --from 41,9 --hide --stay 30 --speed 3 --threat 55,2@4\n";
inline constexpr const char* kVisibility =
    "  skulk visibility scenarios/heist.json --at 20,6 --at 3,3\n"
    "  skulk visibility --env heist --image seen.png\n";
inline constexpr const char* kSimulate =
    "  skulk simulate crowd.json --seconds 60 --trace trace.jsonl --image trails.png\n"
    "  skulk simulate crowd.json --seconds 0 --field exit --image field.png\n";
inline constexpr const char* kAnalyze =
    "  skulk analyze scenarios/vault.json --image analysis.png\n"
    "  skulk analyze scenarios/vault.json --risk-loving 0.9 --seed 17 --attempts 1 --json\n";
inline constexpr const char* kImport =
    "  skulk import arena.map --scen arena.map.scen --out arena.json\n"
    "  skulk import depot.yaml --simplify 0.05 --out depot.json --image depot.png\n";

inline constexpr const char* kEnvCreate = "  skulk env create scenarios/heist.json\n";
inline constexpr const char* kEnvClone = "  skulk env clone heist match-7 --idle-seconds 600\n";
inline constexpr const char* kEnvList = "  skulk env list\n";
inline constexpr const char* kEnvGet = "  skulk env get heist --out saved.json\n";
inline constexpr const char* kEnvChange =
    "  skulk env change manor changes.json\n"
    "  skulk env change manor - <<< '{\"remove_obstacles\": [\"cart\"]}'\n";
inline constexpr const char* kEnvClock =
    "  skulk env clock manor\n"
    "  skulk env clock manor --advance 2.5\n";
inline constexpr const char* kEnvDelete = "  skulk env delete heist\n";

inline constexpr const char* kDoorsList = "  skulk doors list --env manor\n";
inline constexpr const char* kDoorsOpen = "  skulk doors open --env manor kitchen study\n";
inline constexpr const char* kDoorsShut = "  skulk doors shut --env manor front\n";
inline constexpr const char* kDoorsLock = "  skulk doors lock --env manor study\n";

inline constexpr const char* kObserversList = "  skulk observers list --env heist\n";
inline constexpr const char* kObserversSet =
    "  skulk observers set --env heist dog --at 8,20 --heading 90 --fov 120 --range 10\n"
    "  skulk observers set --env heist --replace --file guards.jsonl\n";
inline constexpr const char* kObserversRemove = "  skulk observers remove --env heist dog\n";
inline constexpr const char* kObserversConfirm = "  skulk observers confirm --env heist\n";

inline constexpr const char* kCrowdSet = "  skulk crowd set --env town crowd.json --rate 30\n";
inline constexpr const char* kCrowdGet = "  skulk crowd get --env town --out saved.json\n";
inline constexpr const char* kCrowdRestore = "  skulk crowd restore --env town saved.json\n";
inline constexpr const char* kCrowdStep = "  skulk crowd step --env town --seconds 2\n";
inline constexpr const char* kCrowdWatch = "  skulk crowd watch --env town --count 100\n";
inline constexpr const char* kCrowdRemove = "  skulk crowd remove --env town thief\n";
inline constexpr const char* kCrowdField =
    "  skulk crowd field --env town exit --image field.png\n";
inline constexpr const char* kCrowdMinds = "  skulk crowd minds --env vault\n";
inline constexpr const char* kCrowdProbability =
    "  skulk crowd probability --env vault guards --image search.png\n";

inline constexpr const char* kStatus = "  skulk status\n";
inline constexpr const char* kLoad =
    "  skulk load scenarios/manor.json --matches 16 --fps 30 --seconds 60\n";

}  // namespace skulk::cli::examples
