//! Traversals: samplers that draw each node once. None has a known law, so none gives weights.
//!
//! Each runs in a [`Chain`](crate::Chain), crosses only between nodes that list each other, and
//! keeps the [`Tree`] of how it reached each node.

mod breadth_first;
mod community_expansion;
mod depth_first;
mod diffusion;
mod forest_fire;
mod loop_erased;
mod neighborhoods;
mod path_search;
mod shortest_paths;
mod snowball;
mod spiky_ball;
mod tree;

pub use breadth_first::BreadthFirst;
pub use community_expansion::CommunityExpansion;
pub use depth_first::DepthFirst;
pub use diffusion::Diffusion;
pub use forest_fire::ForestFire;
pub use loop_erased::LoopErased;
pub use neighborhoods::Neighborhoods;
pub use path_search::PathSearch;
pub use shortest_paths::ShortestPaths;
pub use snowball::Snowball;
pub use spiky_ball::SpikyBall;
pub use tree::Tree;
