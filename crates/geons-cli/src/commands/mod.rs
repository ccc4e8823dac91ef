mod classify;
mod demo;
mod evaluate;
mod find;
mod fuse;
mod info;
mod papers;
mod photos;
mod place;
mod shapes;
mod stereo;
mod track;
mod train;

use anyhow::Result;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say what a scan, mesh, calibration or model holds
    Info(info::Info),
    /// Find planes, spheres, cylinders, cones and tori
    Shapes(shapes::ShapesCommand),
    /// Learn categories from a folder of examples
    Train(train::Train),
    /// Name the category of objects that are already cut out
    Classify(classify::Classify),
    /// Find objects and their poses
    Find(find::Find),
    /// Follow objects from frame to frame
    Track(track::Track),
    /// Make one scan from depth frames and their poses
    Fuse(fuse::Fuse),
    /// Cross-validate examples, or score a model on labelled scenes
    Evaluate(evaluate::Evaluate),
    /// Make a cloud from a folder of photos
    Photos(photos::Photos),
    /// Make a paper's data set, as depth images or as photos, with its truth
    Simulate(papers::Simulate),
    /// Measure Table 1 of both papers again, from rendered images
    Reproduce(papers::Reproduce),
    /// Make a cloud from a stereo pair
    Stereo(stereo::Stereo),
    /// Simulate a table, learn its toys, find them and dress them; then dress a room
    Demo(demo::Demo),
    /// Put virtual objects on the real ones
    Place(place::Place),
}

impl Command {
    pub fn run(&self, console: &Console) -> Result<()> {
        match self {
            Self::Place(command) => command.run(console),
            Self::Demo(command) => command.run(console),
            Self::Stereo(command) => command.run(console),
            Self::Photos(command) => command.run(console),
            Self::Track(command) => command.run(console),
            Self::Fuse(command) => command.run(console),
            Self::Simulate(command) => command.run(console),
            Self::Reproduce(command) => command.run(console),
            Self::Info(command) => command.run(console),
            Self::Shapes(command) => command.run(console),
            Self::Train(command) => command.run(console),
            Self::Classify(command) => command.run(console),
            Self::Find(command) => command.run(console),
            Self::Evaluate(command) => command.run(console),
        }
    }
}
