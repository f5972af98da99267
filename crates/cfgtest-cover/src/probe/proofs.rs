//! Where a macro from outside the standard library must be seen to come back, since it may hide a jump.

use cfgtest_graph::NodeId;
use cfgtest_syntax::{Details, Function, Landing, NodeKind, Site, Span, TestKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The blocks after whose foreign macros the next probe would fire even if one of them jumped, each with where
/// the last of those macros comes back.
pub(super) fn blocks_that_need_proof(function: &Function, details: &Details) -> FxHashMap<NodeId, u32> {
    let sites = &details.probes.sites;
    let loop_tests: FxHashSet<NodeId> = (sites.iter())
        .flat_map(|site| if let Site::LoopEnd { arrival, .. } = site { &arrival.into[..] } else { &[] })
        .map(|&(test, _)| test)
        .collect();
    let is_crossed_unseen = |node: &NodeId| {
        loop_tests.contains(node)
            || matches!(
                function.kinds[node.index()],
                NodeKind::Block | NodeKind::Test(TestKind::Cfg | TestKind::Check)
            )
    };
    // A macro that ends its block may always return, and then that is the way on.
    let skips_to_exit = |node: NodeId, landing| {
        let has_rest = |at| details.nodes[node.index()].spans.iter().any(|span| span.start >= at);
        function.graph.is_final(function.graph.successors(node)[0])
            && matches!(landing, Landing::Statement(at) if has_rest(at))
    };
    let mut last = FxHashMap::default();
    for site in sites {
        if let Site::Foreign { node, landing } = *site
            && (function.graph.successors(node).iter().any(is_crossed_unseen) || skips_to_exit(node, landing))
        {
            last.insert(node, landing_offset(landing));
        }
    }
    last
}

pub(super) fn landing_offset(landing: Landing) -> u32 {
    let (Landing::Statement(at) | Landing::Value(Span { end: at, .. })) = landing;
    at
}
