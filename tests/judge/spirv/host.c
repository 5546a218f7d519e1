// Runs a compute shader over one storage buffer: host MODULE GROUPS < buffer > buffer
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define MOST_BYTES (16 << 20)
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
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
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
  VkMemoryAllocateInfo request = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                  .memoryTypeIndex = kind};
  VkDeviceMemory memory;
  MUST(vkAllocateMemory(device, &request, NULL, &memory));
  MUST(vkBindBufferMemory(device, buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapping));
  return buffer;
}

static VkDescriptorSet bind_buffer(VkBuffer buffer, VkPipelineLayout *pipeline_layout) {
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = 1, .pBindings = &binding};
  VkDescriptorSetLayout layout;
  MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &layout));
  VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                     .pSetLayouts = &layout};
  MUST(vkCreatePipelineLayout(device, &info, NULL, pipeline_layout));
  VkDescriptorPoolCreateInfo pool_info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                          .poolSizeCount = 1,
                                          .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
  VkDescriptorSetAllocateInfo request = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                         .descriptorSetCount = 1, .pSetLayouts = &layout};
  MUST(vkCreateDescriptorPool(device, &pool_info, NULL, &request.descriptorPool));
  VkDescriptorSet set;
  MUST(vkAllocateDescriptorSets(device, &request, &set));
  VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .descriptorCount = 1,
                                .descriptorType = type,
                                .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  return set;
}

static VkPipeline compile(const char *path, VkPipelineLayout layout) {
  static uint32_t words[MOST_BYTES / 4];
  FILE *file = fopen(path, "rb");
  must(file ? 0 : -1, path);
  VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .pCode = words,
                                     .codeSize = fread(words, 1, sizeof words, file)};
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                      .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .pName = "main"}};
  MUST(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
  VkPipeline pipeline;
  MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void dispatch(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set, int groups) {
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
  must(count == 3 ? 0 : -1, "usage: host MODULE GROUPS");
  size_t size = fread(input, 1, sizeof input, stdin);
  open_device();
  void *mapping;
  VkPipelineLayout layout;
  VkDescriptorSet set = bind_buffer(mapped_buffer(size, &mapping), &layout);
  memcpy(mapping, input, size);
  dispatch(compile(arguments[1], layout), layout, set, atoi(arguments[2]));
  return fwrite(mapping, 1, size, stdout) != size;
}
