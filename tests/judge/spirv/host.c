// Runs a compute shader over one buffer: host MODULE GROUPS [BYTES:BITS...] < buffer > buffer
//
// Binding 0 is the buffer as storage, and binding 1 is its start as a uniform. The push constants are
// its address, and then its bytes from 8 to 128. Each BYTES:BITS sets the next specialization constant.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define MOST_BYTES (16 << 20)
#define MOST_UNIFORM_BYTES 16384
#define PUSHED_BYTES 128
#define MOST_CONSTANTS 16
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define MUST(call) must(call, #call)

static VkPhysicalDevice physical;
static VkDevice device;

static void must(int result, const char *call) {
  if (result >= 0) return;
  fprintf(stderr, "%s gave %d\n", call, result);
  exit(1);
}

// With every feature that the driver has. The first queue family computes on all that we use.
static void open_device(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo about = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  VkInstance instance;
  MUST(vkCreateInstance(&about, NULL, &instance));
  MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  VkPhysicalDeviceVulkan12Features newer = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)};
  VkPhysicalDeviceVulkan11Features older = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), &newer};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &older};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue};
  MUST(vkCreateDevice(physical, &info, NULL, &device));
}

static VkBuffer mapped_buffer(size_t size, void **mapping) {
  VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = size,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkBuffer buffer;
  MUST(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Vulkan promises that there is one.
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || ~kinds.memoryTypes[kind].propertyFlags & wanted)
    kind++;
  VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo request = {TYPE(MEMORY_ALLOCATE_INFO), &flags, needs.size, kind};
  VkDeviceMemory memory;
  MUST(vkAllocateMemory(device, &request, NULL, &memory));
  MUST(vkBindBufferMemory(device, buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapping));
  return buffer;
}

static VkDescriptorSet bind_buffer(VkBuffer buffer, size_t size, VkPipelineLayout *pipeline_layout) {
  VkDescriptorPoolSize kinds[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                  {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
  VkDescriptorSetLayoutBinding bindings[] = {{0, kinds[0].type, 1, stage, NULL},
                                             {1, kinds[1].type, 1, stage, NULL}};
  VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = 2, .pBindings = bindings};
  VkDescriptorSetLayout layout;
  MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &layout));
  VkPipelineLayoutCreateInfo info = {
      TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &layout,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &(VkPushConstantRange){stage, 0, PUSHED_BYTES}};
  MUST(vkCreatePipelineLayout(device, &info, NULL, pipeline_layout));
  VkDescriptorPoolCreateInfo pool_info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                          .poolSizeCount = 2, .pPoolSizes = kinds};
  VkDescriptorSetAllocateInfo request = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                         .descriptorSetCount = 1, .pSetLayouts = &layout};
  MUST(vkCreateDescriptorPool(device, &pool_info, NULL, &request.descriptorPool));
  VkDescriptorSet set;
  MUST(vkAllocateDescriptorSets(device, &request, &set));
  VkDeviceSize ranges[] = {size, size < MOST_UNIFORM_BYTES ? size : MOST_UNIFORM_BYTES};
  for (int binding = 0; binding < 2; binding++) {
    VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding, .descriptorCount = 1,
        .descriptorType = kinds[binding].type,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, ranges[binding]}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
  return set;
}

// `settings` ends with a null pointer.
static VkSpecializationInfo *specialize(char **settings) {
  static VkSpecializationMapEntry entries[MOST_CONSTANTS];
  static uint32_t bits[MOST_CONSTANTS];
  static VkSpecializationInfo info = {0, entries, sizeof bits, bits};
  for (uint32_t id = 0; settings[id]; id = ++info.mapEntryCount) {
    must(id < MOST_CONSTANTS ? 0 : -1, "too many constants");
    entries[id] = (VkSpecializationMapEntry){id, 4 * id};
    must(sscanf(settings[id], "%zu:%u", &entries[id].size, &bits[id]) - 2, settings[id]);
  }
  return &info;
}

static VkPipeline compile(const char *path, VkPipelineLayout layout, char **settings) {
  static uint32_t words[MOST_BYTES / 4];
  FILE *file = fopen(path, "rb");
  must(file ? 0 : -1, path);
  VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .pCode = words,
                                     .codeSize = fread(words, 1, sizeof words, file)};
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                      .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .pName = "main",
                                                .pSpecializationInfo = specialize(settings)}};
  MUST(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
  VkPipeline pipeline;
  MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void dispatch(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set, int groups,
                     const void *pushed) {
  VkCommandBufferAllocateInfo request = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                         .commandBufferCount = 1};
  VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
  MUST(vkCreateCommandPool(device, &pool, NULL, &request.commandPool));
  VkCommandBuffer commands;
  MUST(vkAllocateCommandBuffers(device, &request, &commands));
  VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
  MUST(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSHED_BYTES, pushed);
  vkCmdDispatch(commands, groups, 1, 1);
  VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &to_host, 0, NULL, 0, NULL);
  MUST(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
  MUST(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
  MUST(vkQueueWaitIdle(queue));
}

int main(int count, char **arguments) {
  static char input[MOST_BYTES];
  must(count >= 3 ? 0 : -1, "usage: host MODULE GROUPS [BYTES:BITS...]");
  size_t size = fread(input, 1, sizeof input, stdin);
  open_device();
  void *mapping;
  VkPipelineLayout layout;
  VkBuffer buffer = mapped_buffer(size, &mapping);
  VkDescriptorSet set = bind_buffer(buffer, size, &layout);
  memcpy(mapping, input, size);
  VkBufferDeviceAddressInfo which = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer};
  memcpy(input, &(VkDeviceAddress){vkGetBufferDeviceAddress(device, &which)}, 8);
  dispatch(compile(arguments[1], layout, arguments + 3), layout, set, atoi(arguments[2]), input);
  return fwrite(mapping, 1, size, stdout) != size;
}
