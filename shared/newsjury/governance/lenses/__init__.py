"""The investment and momentum lenses: a weighted score, then one module for each rule."""
