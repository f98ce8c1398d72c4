//! The ways in which the first layer looks at a position.

use crate::archive::{Archive, FileError, fault};

/// A hexagonal board has twelve symmetries.
pub const MAX_VIEWS: usize = 16;

/// A position as it is, and then each of its images, as the input that takes each input's place.
/// An input beyond the lists is the same in every view.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Views {
    images: Vec<Vec<u16>>,
}

impl Views {
    /// The plain view and these `images`, which must be of one length and fewer than [`MAX_VIEWS`].
    pub fn new(images: Vec<Vec<u16>>) -> Views {
        Views { images }
    }

    /// Their number, with the plain one.
    pub fn count(&self) -> usize {
        1 + self.images.len()
    }

    /// What takes the place of `input` in a view.
    #[inline(always)]
    pub(super) fn image(&self, view: usize, input: usize) -> usize {
        let images = self.images.get(view.wrapping_sub(1));
        let image = images.and_then(|images| images.get(input));
        image.map_or(input, |&image| image.into())
    }

    pub(super) fn write(&self, archive: &mut Archive, name: &str) {
        archive.put(&format!("{name}.views"), &[self.count() as u32]);
        archive.put(&format!("{name}.images"), &self.images.concat());
    }

    pub(super) fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Views, FileError> {
        let count = archive.get_one::<u32>(&format!("{name}.views"))? as usize;
        let all = archive.get::<u16>(&format!("{name}.images"))?;

        let length = all.len() / count.saturating_sub(1).max(1);
        let views = Views::new(all.chunks(length.max(1)).map(Vec::from).collect());
        let is_valid = length <= inputs
            && views.count() == count
            && count <= MAX_VIEWS
            && length * (count - 1) == all.len()
            && all.iter().all(|&image| usize::from(image) < inputs);
        if !is_valid {
            return fault(format!("the {name} network's views are not valid"));
        }
        Ok(views)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_views_must_fit_the_network() {
        let read = |count: u32, images: &[u16]| {
            let mut archive = Archive::default();
            archive.put("value.views", &[count]);
            archive.put("value.images", images);
            Views::read(&archive, "value", 3)
        };
        assert_eq!(read(2, &[1, 0]).unwrap(), Views::new(vec![vec![1, 0]]));

        assert!(read(0, &[]).is_err());
        assert!(read(2, &[3, 0]).is_err());
        assert!(read(2, &[1, 0, 2, 2]).is_err());
        assert!(read(3, &[1, 0, 2]).is_err());
        assert!(read(17, &[0; 16]).is_err());
    }
}
