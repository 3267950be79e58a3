//! Chooses among the machine's GPUs.

use ash::vk::{self, PhysicalDeviceType as Kind};

use crate::{Error, Result, error::unsupported, instance::Instance};

#[derive(Clone, Debug, Default)]
pub(crate) struct Adapter {
    pub(crate) raw: vk::PhysicalDevice,
    pub(crate) name: String,
    pub(crate) properties: vk::PhysicalDeviceProperties,
    pub(crate) features: vk::PhysicalDeviceFeatures,
    pub(crate) queue_family: u32,
    /// How many bits of its timestamps count; 0 if it has none.
    pub(crate) timestamp_bits: u32,
    /// The size of its own largest heap, in bytes.
    pub(crate) memory: u64,
}

impl Adapter {
    fn is_too_old(&self) -> bool {
        self.properties.api_version < vk::API_VERSION_1_3
    }

    fn refusal(&self) -> Error {
        let version = self.properties.api_version;
        unsupported(format!(
            "{} has Vulkan {}.{}, and 1.3 is needed; update its driver. To draw slowly on the processor \
             instead, name a software driver, as with RIPOSTE_GPU=llvmpipe",
            self.name,
            vk::api_version_major(version),
            vk::api_version_minor(version)
        ))
    }
}

/// The adapters that have a graphics queue that `presents` accepts.
pub(crate) fn all(
    instance: &Instance,
    presents: impl Fn(vk::PhysicalDevice, u32) -> bool,
) -> Result<Vec<Adapter>> {
    let instance = &instance.raw;
    // SAFETY: The instance is alive.
    let all = unsafe { instance.enumerate_physical_devices() }
        .map_err(|code| Error::NoDriver(format!("{code:?}")))?;
    let describe = |raw| {
        // SAFETY: `raw` came from this instance.
        let (properties, features, families, memory) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.get_physical_device_memory_properties(raw),
            )
        };
        let draws = |&(index, family): &(u32, &vk::QueueFamilyProperties)| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                && presents(raw, index)
        };
        let (queue_family, family) = (0..).zip(&families).find(draws)?;
        let name = properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned();
        let heaps = memory.memory_heaps_as_slice().iter();
        let own = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        Some(Adapter {
            raw,
            name,
            properties,
            features,
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            memory: own.map(|heap| heap.size).max().unwrap_or_default(),
        })
    };
    Ok(all.into_iter().filter_map(describe).collect())
}

/// A GPU that is too old is refused, since a software driver in its place would seem a broken game.
pub(crate) fn choose(adapters: &[Adapter], wanted: Option<&str>) -> Result<Adapter> {
    let preference = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER];
    let rank = |adapter: &&Adapter| {
        let place = preference.iter().position(|&kind| kind == adapter.properties.device_type);
        (place.is_none(), adapter.is_too_old(), place)
    };
    let best = adapters.iter().min_by_key(rank);
    let best = best.ok_or_else(|| Error::NoDriver("no adapter can draw here".into()))?;
    let chosen = wanted.map_or(Ok(best), |wanted| named(adapters, wanted))?;
    if chosen.is_too_old() { Err(chosen.refusal()) } else { Ok(chosen.clone()) }
}

fn named<'a>(adapters: &'a [Adapter], wanted: &str) -> Result<&'a Adapter> {
    let by_number = wanted.parse().ok().and_then(|number: usize| adapters.get(number));
    let by_name =
        || adapters.iter().find(|it| it.name.to_lowercase().contains(&wanted.to_lowercase()));
    by_number.or_else(by_name).ok_or_else(|| {
        let listed: Vec<_> = adapters
            .iter()
            .enumerate()
            .map(|(number, it)| format!("{number}: {}", it.name))
            .collect();
        unsupported(format!(
            "RIPOSTE_GPU={wanted} matches no adapter; there are {}",
            listed.join(", ")
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laptop() -> Vec<Adapter> {
        let adapter = |(name, device_type): (&str, _)| Adapter {
            name: name.into(),
            properties: vk::PhysicalDeviceProperties {
                device_type,
                api_version: vk::API_VERSION_1_3,
                ..Default::default()
            },
            ..Adapter::default()
        };
        [
            ("llvmpipe", Kind::CPU),
            ("Built-in", Kind::INTEGRATED_GPU),
            ("Card 4070", Kind::DISCRETE_GPU),
        ]
        .map(adapter)
        .into()
    }

    #[test]
    fn a_discrete_gpu_is_preferred_and_software_comes_last() {
        assert_eq!(choose(&laptop(), None).unwrap().name, "Card 4070");
        assert_eq!(choose(&laptop()[..2], None).unwrap().name, "Built-in");
    }

    #[test]
    fn an_old_gpu_gives_way_to_another_gpu_but_not_to_software() {
        let mut adapters = laptop();
        adapters[2].properties.api_version = vk::API_VERSION_1_2;
        assert_eq!(choose(&adapters, None).unwrap().name, "Built-in");
        adapters.remove(1);
        let error = choose(&adapters, None).unwrap_err().to_string();
        assert!(error.starts_with("Card 4070 has Vulkan 1.2, and 1.3 is needed"), "{error}");
        assert_eq!(choose(&adapters, Some("llvmpipe")).unwrap().name, "llvmpipe");
    }

    #[test]
    fn an_override_goes_by_number_or_by_part_of_the_name() {
        for (wanted, name) in [("1", "Built-in"), ("LLVM", "llvmpipe"), ("4070", "Card 4070")] {
            assert_eq!(choose(&laptop(), Some(wanted)).unwrap().name, name);
        }
        let error = choose(&laptop(), Some("other")).unwrap_err().to_string();
        assert!(error.contains("0: llvmpipe, 1: Built-in"), "{error}");
    }
}
